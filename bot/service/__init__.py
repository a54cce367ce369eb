"""HTTP routes, jobs and schedules."""
