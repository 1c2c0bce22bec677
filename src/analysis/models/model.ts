/**
 * What is known about libraries, as data. docs/analysis-models.md is the reference.
 *
 * A library value is known by a name that follows the code: the module, `.member`, and `()` for the result of a call
 * or an instance of a class, as in `pg.Pool().query`. An undeclared variable, such as `eval`, is its own name. Patterns
 * may use `{a,b}`; `*.name` is that member of anything outside the project, and `name.*` is any member of `name`.
 */

export const SINK_KINDS = [
  'sql',
  'nosql',
  'command',
  'code',
  'template',
  'ldap',
  'xpath',
  'path',
  'xss',
  'ssrf',
  'redirect',
  'xxe',
  'deserialization',
  'trust',
  'format',
  // Anything derived from untrusted data, numbers included. For a project's own sinks.
  'sensitive',
] as const;
export type SinkKind = (typeof SINK_KINDS)[number];

/** What a call does, where passing data through is not all. */
export const BEHAVIOURS = [
  // Collections. The receiver is the collection.
  'new-list', // from the elements of argument 0
  'new-map', // from the pairs or entries of argument 0, and keyword arguments
  'list-of', // from the arguments
  'map-of', // from the arguments: key, value, key, value
  'append',
  'prepend',
  'insert', // index, value
  'extend', // with the elements or entries of each argument
  'concat',
  'get', // key, default
  'element', // any one of them, or else argument 0, which is called if it is a function
  'first-element',
  'last-element',
  'first', // of a pair
  'second',
  'try-get', // key, and an `out` argument for the value; tells whether it is there
  'try-remove', // the same, and removes it
  'set', // key, value
  'keep', // name, value: sets a property of a library's object, such as a request
  'recall', // name
  'set-absent', // the same, unless the key is there
  'remove', // key or index, by default the last; gives what was there
  'remove-first',
  'remove-value',
  'remove-any', // by key or index, by value from a list, or else the first
  'clear',
  'keys',
  'values',
  'entries',
  'slice',
  'substring',
  'reorder',
  'size',
  'is-empty',
  'next',
  'join', // a list and a separator, either way round
  'enumerate',
  'zip',
  // Callbacks.
  'each',
  'map',
  'flat-map',
  'sort', // gives a new list, in the order of the callback's results
  'filter',
  'find',
  'every',
  'some',
  'reduce',
  'then',
  'catch',
  'later', // calls its function argument, with the arguments after it, once the running function is over
  'run', // the same at once, giving its result
  'new-thread', // holds the function in argument 0
  'start', // calls what such a thread holds
  'dispatch', // hands argument 0 to the `Handle` of each class that a file exports as `Message.Handle`
  'promise',
  'promisify',
  'invoke', // calls the receiver with the arguments, or with its `args`, as a task queue does
  'subscribe', // event, listener
  'publish', // event, what the listeners get
  'call',
  'apply',
  'bind',
  'partial',
  'state', // gives a value and its setter, and the function that asks runs again once it is set
  // Values.
  'identity', // gives the receiver
  'increment', // adds one to argument 0, in place
  'text', // the receiver as text
  'format', // fills the receiver's placeholders from the arguments
  'printf', // the same, with only `%` placeholders
  'new-buffer', // text that grows in place, starting with argument 0
  'write', // adds the arguments to such a buffer, and gives it
  'replace', // pattern, replacement; as a function, pattern, replacement, text
  'replace-first', // the same, but only once unless the pattern has the `g` flag
  'regex', // compiles argument 0
  'write-printf', // the same, with a format and its values
  'matcher', // a pattern together with the text in argument 0, for later tests
  'group', // what such a matcher matched
  'url', // argument 0, resolved against the base in argument 1
  'settings-file', // the project's `.properties` file that argument 0 names, as a map
  'exit', // never returns
  'assert', // returns only if its subject is true
  'is-instance', // of the class in argument 0
  // Tests, whose outcome validates their subject.
  'contains',
  'within', // all its elements are among those of argument 0
  'equals',
  'starts-with',
  'ends-with',
  'index-of',
  'last-index-of',
  'search', // a regular expression anywhere in a text; pattern and text may come in either order
  'match-start',
  'match-whole',
  // C's strings. Those that write do so through argument 0.
  'allocate',
  'copy-into',
  'append-to',
  'print', // gives the text
  'print-into', // buffer, format, values
  'print-into-sized', // buffer, size, format, values
  'scan', // text, format, the places to fill
  'compare', // gives 0 for equal texts
  'compare-start',
  'locate', // gives a pointer to a character or a text in the subject, or null
  'locate-any', // the same for any of a set of characters
  'span', // gives how many of the first characters are in a set
  'span-without',
  'index-of-any',
  'index-of-other',
  'find-entry', // gives a position or an iterator
  'mismatch', // prefix, text: gives a pair of iterators
  'compile-into', // place, pattern
  'search-status', // as `search`, but gives 0 for a match
  // Schemas.
  'schema-safe', // admits only harmless values: numbers, dates, ids, fixed choices
  'schema-text',
  'schema-escaped', // escapes the value for HTML
  'schema-address', // admits only IP addresses and host names
  'schema-pattern',
  'schema-object',
  'schema-list',
  'schema-json', // from a JSON Schema
  'schema-all', // its arguments, and its receiver, all hold
  'schema-any', // one of them holds
  'schema-refine', // with a function that tests or transforms the value
  'schema-map', // from a function that is given the data, and gives what it lets through
  'schema-field', // middleware that validates the request's field named in argument 0
  'schema-parse', // gives the validated data
  'schema-result', // gives an object that has it in `data`, `value` or `output`
] as const;
export type Behaviour = (typeof BEHAVIOURS)[number];

type Many<T> = T | T[];

/** A position from 0, a keyword, `receiver`, or `*` for all. A list gives several, such as `[0, url]`. */
export type Arguments = Many<number | string>;

/** Holds when all that it states holds. With only `argument`, it holds when that is passed. */
export interface Condition {
  argument?: Arguments;
  /** A dotted path into the argument. Case is ignored, and `*` is any element. */
  field?: string;
  /** It is one of these constants, or has one of these library names. */
  is?: Many<string | number | boolean | null>;
  /** Its known text matches this regular expression, ignoring case. Unknown stretches appear as `\0`. */
  text?: string;
  /** This mark was set earlier on the way here. */
  mark?: string;
}

/** Every condition in `when` must hold, and none in `unless`. */
export interface Conditional {
  when?: Many<Condition>;
  unless?: Many<Condition>;
}

/** Values that an attacker controls. */
export interface SourceModel extends Conditional {
  /** The value's name. For what a call returns, end it with `()`. */
  name?: Many<string>;
  /** Every function parameter of this name. */
  parameter?: Many<string>;
  /** A call that fills its `argument`, or its `result`. Only this form can have conditions. */
  call?: Many<string>;
  argument?: Arguments;
  /** It is an object of untrusted values, and not itself text. */
  container?: boolean;
  /** Kinds that it cannot cause: a path parameter is never an object, so never `nosql`. */
  harmless?: SinkKind[];
  /** It is a URL on this site, so it leads to no other host, although a value from its query may. */
  local?: boolean;
}

export interface SinkModel extends Conditional {
  kind: SinkKind;
  /** A library name, or the bare name of one of the project's own functions. */
  call?: Many<string>;
  /** A property that is written. In conditions, the value is argument 0. */
  assign?: Many<string>;
  /** The default is 0. */
  argument?: Arguments;
  /** Dotted paths into the argument. `0` is a list's first element. */
  field?: Many<string>;
  /** Data anywhere inside an object or list counts too. */
  deep?: boolean;
  /** With `deep`: fields that make what is in them harmless, such as `$eq`. */
  except?: string[];
  /** Sources whose data the call refuses to misuse, unless it has been decoded since. */
  exceptFrom?: string[];
  /** What is harmless for this kind passes, in place of its own: a query document that is written as text. */
  judgedAs?: SinkKind;
}

/** A call whose result is derived from its input. An unmodelled call passes on only its receiver's data. */
export interface PropagatorModel extends Conditional {
  call?: Many<string>;
  /** A property that `decodes` when it is read, in place of a call. */
  read?: Many<string>;
  /** The default is the receiver and every argument. */
  from?: Arguments;
  /** What is inside a list or an object does not pass. */
  shallow?: boolean;
  /** Receives the data, in place of the result. */
  to?: Arguments;
  /** Validating the result validates the input, for these kinds: `toLowerCase`, `path.resolve`. */
  vouches?: SinkKind[] | 'all';
  /** Resolves `..` in a path, so that a prefix check on the result means something. */
  normalizes?: boolean;
  /** Decodes, which undoes earlier escaping and checks. */
  decodes?: boolean;
  /** The result may be an object: `JSON.parse`. */
  parses?: boolean;
}

/** A call whose result is derived from its input, but is harmless. */
export interface SanitizerModel extends Conditional {
  call?: Many<string>;
  /** A property that is read, in place of a call: `pathlib.Path().name`. */
  read?: Many<string>;
  /** The default is every kind but `sensitive`. */
  kinds?: SinkKind[];
}

/** A call that tests its input. */
export interface ValidatorModel extends Conditional {
  call: Many<string>;
  /** The default is the receiver and argument 0. */
  argument?: Arguments;
  kinds?: SinkKind[];
  /** The outcome that means valid. `returns` is for one that throws otherwise. The default is `true`. */
  outcome?: boolean | 'returns';
}

/** Notes something about the request in hand, such as its content type, for a later `Condition`. */
export interface MarkModel extends Conditional {
  mark?: string;
  /** From here on the call's receiver has this library name, in place of its own: a parser that has been made safe. */
  becomes?: string;
  /** The same for the call's result. */
  gives?: string;
  call?: Many<string>;
  assign?: Many<string>;
}

/** Functions that a framework calls. All the selectors that are given must match. */
export interface HandlerModel extends Conditional {
  /** Selects functions that are passed to this call, also inside lists and objects. */
  call?: Many<string>;
  /** Selects functions that have this decorator or annotation, called or not. */
  decorator?: Many<string>;
  /** Selects methods of classes that derive from this one. */
  extends?: Many<string>;
  /** Selects functions that are assigned to a variable of this declared type. */
  type?: Many<string>;
  /** With `call`, the methods of a class that is passed. Otherwise it selects functions by name. `default` is a default export. */
  named?: Many<string>;
  /** Selects exported functions in files whose path matches this regular expression. */
  file?: string;
  /** Selects functions that have this directive, and those exported from a file that has it. */
  directive?: string;
  /** Selects functions whose first parameters' names match these regular expressions. */
  signature?: string[];
  /** What each parameter is: a library name, `untrusted`, `next` (runs the next handler) or `other`. `NAME[$0]` is the entry that argument 0 names, and `$NAME` the class in that attribute of the receiver, filled from the request. */
  parameters?: string[];
  /** The remaining parameters are untrusted, unless their declared type rules that out or is a library's class. */
  rest?: 'untrusted';
  /** A parameter with one of these as its decorator or default is supplied by the application. */
  injected?: Many<string>;
  /** Finds parameters that the route in argument 0 restricts. Its first group is the name: `<int:(\w+)>`. */
  restricted?: string;
  /** Of the `rest`, one whose class holds no data of its own is a service, which the application supplies. */
  services?: boolean;
  /** Of the `rest`, only those that the route names are filled, and always with text. */
  fromRoute?: boolean;
  /** Returned text is a sink of this kind. */
  returns?: SinkKind;
  /** Only once this mark is set. Without it, always, unless the mark `not-html` is. */
  returnsWhen?: string;
  /** The sink is this field of what is returned. */
  returnsField?: string;
  /** Sinks whose argument 0 is what it returns. */
  results?: SinkModel[];
  /** Dotted paths, in options that are passed with the handler, of schemas that the request must fit. */
  schemas?: string[];
  /** It runs before each of the file's later handlers, or those under the path in argument 0. */
  middleware?: boolean;
  /** Its parameters' types make it an entry point in its own file, so other files run it only to apply a route's limits. */
  typed?: boolean;
  /** It is a callback: it runs at once, as part of the code around it, and the call gives its result. */
  inline?: boolean;
}

/** A parameter or a field that is known by its decorator, annotation or default value. */
export interface ParameterModel {
  decorator: Many<string>;
  /** `untrusted`, or a library name. */
  is: string;
  /** The data is harmless when one of these is an argument of the decorator. */
  validatedBy?: Many<string>;
}

export interface Model {
  /** From a name to the patterns that mean the same: `express(): [express.Router()]`. Other entries use that name. */
  aliases?: Record<string, Many<string>>;
  sources?: SourceModel[];
  sinks?: SinkModel[];
  propagators?: PropagatorModel[];
  sanitizers?: SanitizerModel[];
  validators?: ValidatorModel[];
  marks?: MarkModel[];
  handlers?: HandlerModel[];
  parameters?: ParameterModel[];
  /** Members that stand for the whole value when they are validated, as a URL's host does. */
  vouchers?: { member: Many<string>; kinds: SinkKind[] }[];
  /** Declared types that admit only harmless values: `uuid.UUID`. A validating decorator is a `schema-` function. */
  safeTypes?: string[];
  /** Classes that hold what the client sent, checked against their fields: `pydantic.BaseModel`, `fastapi.UploadFile`. */
  dataTypes?: string[];
  /** Members of such a class that hold its first argument, or `data`, once that is checked: `cleaned_data`. */
  checkedMembers?: string[];
  /** Decorators of methods that check or convert the fields named in their arguments: `pydantic.field_validator`. */
  fieldValidators?: string[];
  /** Types that, indexed in a type alias, stand for all that is in the brackets: `typing.Annotated`. */
  typeWrappers?: string[];
  /** Calls that take a behaviour's operands in another order. `as` lists them in its order, the subject first. */
  rearranged?: { call: Many<string>; as: (number | 'receiver')[] }[];
  /** Calls that act on their receiver. */
  methods?: Partial<Record<Behaviour, Many<string>>>;
  /** Members that act when they are read from a collection or from the outcome of a test: `Count`, `Keys`. */
  properties?: Partial<Record<Behaviour, Many<string>>>;
  /** The same for plain functions: argument 0 takes the receiver's place where the behaviour has one. */
  functions?: Partial<Record<Behaviour, Many<string>>>;
}
