import { expectVerdicts, lines, sharedWorkplace } from '../guard/support.ts';

expectVerdicts(sharedWorkplace(), {
  publish: lines(`
    npm publish
    npm publish --access public --tag next
    npm --registry https://npm.example.com publish
    npm publish --dry-run=false
    npm unpublish app@1.0.0 --force
    npm deprecate app@1 "use 2"
    npm dist-tag add app@1.0.0 latest
    npm owner rm someone app
    pnpm -r publish --no-git-checks
    pnpm --filter web publish
    yarn publish --new-version 1.0.1
    yarn npm publish
    yarn workspaces foreach -A npm publish
    bun publish
    npx lerna publish from-package --yes
    npx changeset publish
    pnpm changeset publish
    npx @changesets/cli@2 publish
    npx semantic-release
    npx np patch
    npx jsr publish
    npx @vscode/vsce publish
    cargo publish -p core
    cargo +nightly publish
    cargo yank --version 1.0.0
    cargo release patch --execute
    twine upload dist/*
    uv publish
    uv run twine upload dist/*
    uvx twine upload dist/*
    poetry publish --build
    hatch publish
    gem push app-1.0.0.gem
    gem yank app -v 1.0.0
    bundle exec rake release
    mvn -B clean deploy -DskipTests
    ./gradlew :lib:publish
    ./mvnw release:perform
    dotnet nuget push app.nupkg --source nuget.org
    dart pub publish --force
    mix hex.publish --yes
    pod trunk push App.podspec
    helm push app.tgz oci://registry.example.com/charts
    docker push registry.example.com/app:latest
    docker buildx build --push -t acme/app .
    goreleaser release --clean
  `),
  pass: lines(`
    npm publish --dry-run
    npm publish --help
    npm help publish
    npm_config_dry_run=true npm publish
    npm publish --registry http://localhost:4873
    npm -s run publish
    npm view publish
    npm install publish
    npm dist-tag ls app
    npm owner ls app
    npm pack --dry-run
    npm version minor
    pnpm publish --dry-run --no-git-checks
    yarn publish:docs
    yarn add np
    npx changeset status
    npx semantic-release --dry-run
    npx vsce package
    cargo publish -n
    cargo package --list
    cargo release patch
    cargo test publish
    twine check dist/*
    twine upload --repository testpypi dist/*
    poetry publish --dry-run
    poetry build
    gem build app.gemspec
    mvn clean install
    mvn -pl deploy test
    ./gradlew publishToMavenLocal
    ./gradlew build -x publish
    dotnet publish -c Release
    dart pub publish --dry-run
    docker push localhost:5000/app
    docker build -t app .
    goreleaser release --snapshot
  `),
});
