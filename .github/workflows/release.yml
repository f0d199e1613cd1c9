name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

concurrency:
  group: release-${{ github.ref }}

jobs:
  # The tests run the code of many packages, so they get no permission to publish.
  test:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    env:
      ASTRO_TELEMETRY_DISABLED: "1"
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci --ignore-scripts --loglevel=error
      - run: npm test

  release:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write # to create the release
      packages: write # to push the image
      id-token: write # to sign the provenance
      attestations: write # to store it
      artifact-metadata: write # to record where the image is
    env:
      ASTRO_TELEMETRY_DISABLED: "1"
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - name: Take the notes from the changelog
        run: |
          version="$(node --print 'require("./package.json").version')"
          awk -v heading="## $version" '/^## / { inside = ($0 == heading); next } inside' CHANGELOG.md > "$RUNNER_TEMP/notes.md"
          if [ "$GITHUB_REF_NAME" != "v$version" ] || [ ! -s "$RUNNER_TEMP/notes.md" ]; then
            echo "::error::The tag must be v$version, as package.json says, and CHANGELOG.md must have the heading '## $version'."
            exit 1
          fi
      # A site that is built with this tarball carries the same bytes, so the provenance holds for that copy too.
      - name: Build the tarball
        run: |
          npm ci --ignore-scripts --loglevel=error
          npm run build
          mkdir .release
          cp dist/packed/skillquay.tgz .release
      - id: image
        name: Build and push the image
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          name="ghcr.io/${GITHUB_REPOSITORY,,}"
          image="$name:${GITHUB_REF_NAME#v}"
          docker build --tag "$image" --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
          docker run --rm "$image" --help
          docker save "$image" | gzip > .release/skillquay-image.tar.gz
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker push "$image"
          pushed="$(docker inspect --format '{{index .RepoDigests 0}}' "$image")"
          printf 'name=%s\ndigest=%s\n' "$name" "${pushed#*@}" >> "$GITHUB_OUTPUT"
          printf '\nThe image is %s\n' "$pushed" >> "$RUNNER_TEMP/notes.md"
      - uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-name: ${{ steps.image.outputs.name }}
          subject-digest: ${{ steps.image.outputs.digest }}
          push-to-registry: true
      - id: files
        uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-path: |
            .release/skillquay.tgz
            .release/skillquay-image.tar.gz
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
          PROVENANCE: ${{ steps.files.outputs.bundle-path }}
        run: |
          cp "$PROVENANCE" .release/provenance.sigstore.json
          gh release create "$GITHUB_REF_NAME" .release/* --verify-tag --notes-file "$RUNNER_TEMP/notes.md"
