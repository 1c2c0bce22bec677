import { dirname } from 'node:path/posix';
import type { ProjectFiles, Resolution, Resolver } from '../language.ts';

/** Models describe these, even in a project that holds their source. */
const PLATFORM = /^(?:java|javax|jakarta)\./;
/** Classes that annotation processors and Android's build write. */
const GENERATED_NAME =
  /^(?:R|BuildConfig|(?:Q|Immutable|AutoValue_|Dagger|Hilt_)[A-Z].*|.*(?:_|Impl|Builder|Grpc|Binding))$/;
const BUILD_FILE = /(?:^|\/)(?:pom\.xml|build\.(?:xml|gradle(?:\.kts)?))$/;
const GENERATOR =
  /generat|codegen|protobuf|antlr|jooq|avro|xjc|jaxb|wsdl|thrift|javacc|templating|annotationProcessor/i;
/** A class may be written in one of these too. */
const OTHER_SOURCE = /\.(?:kt|scala|groovy)$/;

const isIn = (folder: string, packagePath: string) => folder === packagePath || folder.endsWith(`/${packagePath}`);

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Takes `com.shop.Cart` for a class, and `com.shop.{Cart,Line}` for whichever of those classes the package has. */
class JavaResolver implements Resolver {
  private readonly byName = new Map<string, string[]>();
  private readonly folders = new Set<string>();
  private generatesCode?: boolean;

  constructor(private readonly files: ProjectFiles) {
    for (const path of files.paths) {
      if (!path.endsWith('.java')) continue;
      const slash = path.lastIndexOf('/');
      const name = path.slice(slash + 1, -'.java'.length);
      const namesakes = this.byName.get(name);
      if (namesakes) namesakes.push(path);
      else this.byName.set(name, [path]);
      this.folders.add(path.slice(0, Math.max(slash, 0)));
    }
  }

  resolve(specifier: string, importer: string): Resolution {
    const dot = specifier.lastIndexOf('.');
    const [from, last] = [specifier.slice(0, Math.max(dot, 0)), specifier.slice(dot + 1)];
    const library: Resolution = { kind: 'library', name: from };
    if (PLATFORM.test(specifier)) return library;
    if (last.startsWith('{')) {
      const files = last
        .slice(1, -1)
        .split(',')
        .flatMap((name) => this.find(from, name, importer) ?? []);
      return files[0] ? { kind: 'package', path: dirname(files[0]), files } : library;
    }
    const path = this.find(from, last, importer);
    return path ? { kind: 'file', path } : (this.absent(from, last, importer) ?? library);
  }

  /** Of several modules that have the class, the nearest wins. */
  private find(from: string, name: string, importer: string): string | undefined {
    const namesakes = this.byName.get(name);
    if (!namesakes) return undefined;
    const packagePath = from.replaceAll('.', '/');
    let found = namesakes.filter((path) =>
      from ? isIn(dirname(path), packagePath) : dirname(path) === dirname(importer),
    );
    if (found.length === 0) found = namesakes.filter((path) => this.declaredPackage(path) === from);
    return found.sort((a, b) => sharedLength(b, importer) - sharedLength(a, importer))[0];
  }

  /** Only for a file outside a source root, as a build tool holds the others to their folders. */
  private declaredPackage(path: string): string | undefined {
    if (/(?:^|\/)(?:java|com|org)\/[^/]+\/[^/]+\//.test(path)) return undefined;
    return /^\s*package\s+([\w.]+)/m.exec(this.files.read(path) ?? '')?.[1] ?? '';
  }

  /** A class is missed only in the project's own packages, and only if no build step may write it. */
  private absent(from: string, name: string, importer: string): Resolution | undefined {
    const [packagePath, organisation] = [from.replaceAll('.', '/'), from.split('.').slice(0, 2).join('/')];
    if (!`/${importer}`.includes(`/${organisation}/`)) return undefined;
    const folders = [...this.folders].filter((folder) => isIn(folder, packagePath));
    if (folders.length === 0) return undefined;
    const { files } = this;
    this.generatesCode ??= files.paths.some(
      (path) => OTHER_SOURCE.test(path) || (BUILD_FILE.test(path) && GENERATOR.test(files.read(path) ?? '')),
    );
    const isIgnored = folders.some((folder) => files.existsOnDisk(`${folder}/${name}.java`));
    return this.generatesCode || isIgnored || GENERATED_NAME.test(name) ? { kind: 'opaque' } : { kind: 'missing' };
  }
}

export const createResolver = (files: ProjectFiles): Resolver => new JavaResolver(files);
