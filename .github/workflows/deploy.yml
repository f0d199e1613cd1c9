name: Deploy skills

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  # A Pages site is usually public even when its repository is private.
  not-deployed:
    if: github.event.repository.visibility != 'public' && vars.SKILLQUAY_DEPLOY_PRIVATE != 'true'
    runs-on: ubuntu-latest
    steps:
      - name: Say why
        run: >-
          echo "::notice::This repository is not public, so its skills are not deployed.
          To deploy them anyway, set the repository variable SKILLQUAY_DEPLOY_PRIVATE to true."

  build:
    if: github.event.repository.visibility == 'public' || vars.SKILLQUAY_DEPLOY_PRIVATE == 'true'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read # for the site's URL
    outputs:
      artifact: ${{ steps.upload.outputs.artifact_id }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # for the merge base and past versions
          persist-credentials: false
      - id: pages
        uses: actions/configure-pages@45bfe0192ca1faeb007ade9deae92b16b8254a0d # v6.0.0
      - name: Leave alone a site that Pages builds from a branch
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          source="$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq .build_type)"
          if [ "$source" = legacy ]; then
            echo "::error::Pages builds a site from a branch here. To replace it, set Pages' source to GitHub Actions."
            exit 1
          fi
      # With a withheld skill, build writes the rest and exits 1. The run ends red, but the rest is deployed, so that
      # no withdrawal waits on another skill. A build that fails writes no manifest, and nothing is deployed.
      - id: build
        uses: ./.github/actions/skillquay
        with:
          command: build
          url: ${{ steps.pages.outputs.base_url }}
      - id: upload
        if: ${{ !cancelled() && steps.build.outputs.site != '' }}
        uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: ${{ steps.build.outputs.site }}
          include-hidden-files: true # for .well-known

  deploy:
    needs: build
    if: ${{ !cancelled() && needs.build.outputs.artifact != '' }}
    runs-on: ubuntu-latest
    permissions:
      pages: write # to publish
      id-token: write # to prove to Pages which run is publishing
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
