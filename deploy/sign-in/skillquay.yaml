# The config of a server that gathers a company's sources. See docs/sign-in.md.
title: Example skills
sources:
  # Everyone who can call the server sees this one.
  - source: https://git.example.com/platform/skills.git
    scope: platform
    tokenEnv: SKILLS_GIT_TOKEN
  # This one exists only for members of these groups.
  - source: https://git.example.com/finance/skills.git
    scope: finance
    tokenEnv: SKILLS_GIT_TOKEN
    groups: [finance, auditors]
