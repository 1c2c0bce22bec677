import { buildId } from '../core/package.ts';
import { digest } from '../core/text.ts';
import { globMatcher } from '../policy/globs.ts';
import type { AnalysisRequest, AnalyzerOptions } from './api.ts';
import { analysisQueries } from './file-analysis.ts';
import { hierarchyQueries } from './index/hierarchy.ts';
import { isForeign } from './index/listing.ts';
import { Program } from './index/program.ts';
import { settingsQueries } from './index/settings-files.ts';
import { Sources } from './index/sources.ts';
import { Store } from './index/store.ts';
import { symbolQueries } from './index/symbols.ts';
import { loadLanguage, NotLoaded, Units } from './index/units.ts';
import { terraformQueries } from './infrastructure/terraform-values.ts';
import type { Language } from './languages/language.ts';
import { languageOf } from './languages/registry.ts';
import { builtInModels } from './models/built-in.ts';
import { Library } from './models/library.ts';
import { readsInputQuery } from './taint/interpreter/readers.ts';
import { summaryQueries } from './taint/interpreter/summaries.ts';

/** One state of the project: the disk as it is now, under an overlay, with some settings. */
export type View = Pick<AnalysisRequest, 'settings' | 'overlay' | 'paths'>;

const QUERIES = [
  ...symbolQueries,
  ...hierarchyQueries,
  ...settingsQueries,
  ...terraformQueries,
  ...summaryQueries,
  ...analysisQueries,
  readsInputQuery,
];

/** The same for every project that has no models of its own. */
const plainLibraries = new Map<Language, Library>();

/** All that is kept about one project. Requests take turns at it, each with its own view. */
export class Workspace {
  private readonly sources: Sources;
  private readonly units: Units;
  private readonly build = buildId();
  private current?: { program: Program; view?: View };
  private analysable?: {
    paths: readonly string[];
    exclude: string;
    files: string[];
    isExcluded: (path: string) => boolean;
  };

  constructor(readonly options: AnalyzerOptions) {
    this.sources = new Sources(options.root);
    this.units = new Units(this.sources);
  }

  get store(): Store | undefined {
    return this.current?.program.store;
  }

  /** Runs synchronous work in a view, loading the languages that it turns out to need. */
  async run<T>(view: View, work: (program: Program) => T): Promise<T> {
    for (;;) {
      try {
        return work(this.enter(view));
      } catch (error) {
        if (!(error instanceof NotLoaded)) throw error;
        await loadLanguage(error.language);
      } finally {
        this.units.trim();
      }
    }
  }

  /** The files that are analysed, in the view that is running. */
  scope({ settings }: View): { files: string[]; isExcluded: (path: string) => boolean } {
    const [{ paths }, exclude] = [this.sources, settings.exclude.join('\0')];
    if (this.analysable?.paths !== paths || this.analysable.exclude !== exclude) {
      const isExcluded = globMatcher(settings.exclude);
      const files = paths.filter((path) => languageOf(path) && !isExcluded(path) && !isForeign(path));
      this.analysable = { paths, exclude, files, isExcluded };
    }
    return this.analysable;
  }

  private enter(view: View): Program {
    if (this.current?.view === view) return this.current.program;
    const context = digest(`${this.build} ${JSON.stringify(view.settings.models)}`);
    const program = this.current?.program.store.context === context ? this.current.program : this.open(view, context);
    this.sources.refresh(view.overlay ?? {}, (view.paths ?? []).filter(languageOf));
    program.store.secrets.add(view.settings.secrets ?? []);
    this.units.reset();
    program.queries.reset();
    this.current = { program, view };
    return program;
  }

  private open({ settings }: View, context: string): Program {
    this.store?.save();
    const extended = new Map<Language, Library>();
    const libraryOf = (language: Language) => {
      const own = settings.models[language.name] ?? [];
      const libraries = own.length > 0 ? extended : plainLibraries;
      const library = libraries.get(language) ?? new Library(Object.values(builtInModels(language.name)), own);
      libraries.set(language, library);
      return library;
    };
    return new Program(
      this.sources,
      this.units,
      new Store(this.options.folder, context, this.sources),
      libraryOf,
      QUERIES,
    );
  }
}
