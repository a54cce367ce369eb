"""Where in a repository opbot looks for its policy."""

CONFIG_FILE = ".opbot.yaml"
MISNAMED_CONFIG_FILES = (".opbot.yml", ".opbot.yaml.txt")
ROBOT_FILE = ".infra/robot.yaml"
SETTINGS_FILES = (CONFIG_FILE, *MISNAMED_CONFIG_FILES, ROBOT_FILE)
# The first that exists is read.
CODEOWNERS_FILES = (
    ".github/CODEOWNERS",
    "CODEOWNERS",
    "docs/CODEOWNERS",
    ".gitcode/CODEOWNERS",
    ".gitee/CODEOWNERS",
    ".gitea/CODEOWNERS",
)
