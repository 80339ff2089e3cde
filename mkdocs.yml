site_name: Stepmark
site_dir: .cache/manual
strict: true
# The built manual can be read from a folder, with no server.
use_directory_urls: false
hooks: [docs/hooks.py]
watch: [config/settings.py, core/limits.py]
exclude_docs: |
  hooks.py
  __pycache__/

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  # It would come from a CDN.
  highlightjs: false
  navigation_depth: 2
extra_css: [manual.css]

markdown_extensions:
  - toc: {permalink: true}

nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - Guides:
      - guides/record.md
      - guides/write.md
      - guides/edit.md
      - guides/logic.md
      - guides/share.md
      - guides/collections.md
      - guides/follow.md
      - guides/review-runs.md
      - guides/repair.md
      - guides/in-app-help.md
      - guides/discover.md
      - guides/translate.md
      - guides/compose.md
      - guides/import.md
      - guides/export.md
      - guides/autopilot.md
      - guides/batches.md
      - guides/automate.md
      - guides/agent.md
      - guides/scheduled-checks.md
      - guides/mask.md
      - guides/redact.md
      - guides/desktop.md
      - guides/team.md
      - guides/groups.md
  - Administration:
      - admin/install.md
      - admin/roll-out.md
      - admin/deploy.md
      - admin/extension.md
      - admin/single-sign-on.md
      - admin/provisioning.md
      - admin/model.md
      - admin/monitoring.md
      - admin/backups.md
      - admin/upgrade.md
      - admin/retention.md
  - "Reference: product":
      - reference/teams.md
      - reference/access.md
      - reference/recordings.md
      - reference/ui-logs.md
      - reference/languages.md
      - reference/procedures.md
      - reference/logic.md
      - reference/conditions.md
      - reference/runs.md
      - reference/repairs.md
      - reference/in-app-help.md
      - reference/templates.md
      - reference/import-export.md
      - reference/privacy.md
      - reference/desktop.md
  - "Reference: automation":
      - reference/writes.md
      - reference/autopilot.md
      - reference/batches.md
      - reference/agent.md
      - reference/headless.md
      - reference/server-runs.md
  - "Reference: server":
      - reference/settings.md
      - reference/commands.md
      - reference/limits.md
  - "Reference: for programs":
      - reference/compatibility.md
      - reference/api.md
      - reference/simple-clients.md
      - reference/webhooks.md
      - reference/socket.md
      - reference/formats.md
      - reference/resolve.md
  - Internals:
      - internals/architecture.md
      - internals/life-of-a-step.md
      - internals/glossary.md
      - internals/capture.md
      - internals/mining.md
      - internals/translation.md
      - internals/resolver.md
      - internals/advisers.md
  - Project:
      - contributing.md
      - benchmarks.md
