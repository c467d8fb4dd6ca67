# For a tag such as v0.1.0. It needs the repository variable IMAGE_REPOSITORY, such as
# registry.example.com/kube-mapreduce, and the secrets REGISTRY_USERNAME and REGISTRY_PASSWORD.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yaml

  publish:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
    env:
      IMAGE_REPOSITORY: ${{ vars.IMAGE_REPOSITORY }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - run: mvn --batch-mode --no-transfer-progress -DskipTests package
      - name: Build and push the image
        env:
          REGISTRY_USERNAME: ${{ secrets.REGISTRY_USERNAME }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          image=${IMAGE_REPOSITORY:?set this repository variable}:${GITHUB_REF_NAME#v}
          docker build --file deploy/Dockerfile --tag "$image" .
          docker login --username "$REGISTRY_USERNAME" --password-stdin "${image%%/*}" <<<"$REGISTRY_PASSWORD"
          docker push "$image"
      - name: Publish the archive
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes cli/target/*.tar.gz
