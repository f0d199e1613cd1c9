# The suite fails if one of these starts to pass, so the list cannot go stale.
server:
  # These need the suite's own diagnostic tools.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream
  - server-stateless:sep-2575-server-no-log-without-loglevel
  - server-stateless:sep-2575-server-sends-prompts-list-changed-on-subscription
  - server-stateless:sep-2575-server-sends-tools-list-changed-on-subscription
  # Warnings that need skills in resources/list, which is kept empty because hosts put it in the model's context.
  - sep-2640-skills-manifest:sep-2640-skillmd-metadata-name
  - sep-2640-skills-manifest:sep-2640-skillmd-metadata-description
