"""Who answers for each path of a repository."""

from bot.policy.owners.ownership import Claim, Ownership

__all__ = ["Claim", "Ownership"]
