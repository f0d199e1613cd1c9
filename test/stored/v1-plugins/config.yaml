title: Orchard skills
description: For the growers.
url: https://example.com/skills/
repository: https://example.com/orchard/skills.git
branch: main
package: git+https://example.com/skillquay.git
accent: "#7d2a0a"
logo: logo.svg
paths: [skills, plugins]
exclude: [skills/drafts/]
shared: [notes]
rules:
  quality/broken-link: error
waivers:
  - rule: safety/download-and-run
    path: skills/harvest/
    reason: Our own installer.
featured: [prune]
packs:
  autumn:
    description: For the harvest.
    skills: [harvest, sharpen]
renames:
  picking: harvest
removed:
  scarecrow: We have nets now.
deprecated:
  ladders:
    reason: The trees are low now.
    successor: harvest
withdrawn:
  prune@0.9.0: It fells the tree.
history: all
sources:
  - source: https://example.com/cidery/skills.git
    scope: cidery
    ref: v2
    path: skills
    include: [press-*]
    exclude: [press-drafts]
    tokenEnv: CIDERY_TOKEN
    groups: [cellar]
