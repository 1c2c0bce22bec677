/**
 * The language-neutral form of a source file. Control flow is structured, expressions nest, and operands are evaluated
 * in the order of their fields. A front end rewrites whatever has no node here (destructuring, comprehensions, JSX,
 * `assert`) into those that do. The tree is plain data and is never changed once it is built.
 */

/** Offsets into `FileIR.text`, in UTF-16 units. A node that a front end made up has the span of what it stands for. */
export interface Span {
  start: number;
  end: number;
}

/** `null` also stands for `None` and `nil`. */
export type Constant = string | number | boolean | null | undefined;

/** `plus` adds or joins text, `percent` is a remainder or a format, and `other` is any other arithmetic. */
export type ArithmeticOperator = 'plus' | 'minus' | 'times' | 'divide' | 'percent' | 'other';

/** `same` is `===` or `is`, `equal` is `==`, and `instance` is `instanceof`. */
export type ComparisonOperator =
  | 'equal'
  | 'notEqual'
  | 'same'
  | 'notSame'
  | 'less'
  | 'lessOrEqual'
  | 'greater'
  | 'greaterOrEqual'
  | 'in'
  | 'notIn'
  | 'instance';

/** A declared type. Wrappers that do not change the value, such as `Promise`, `Annotated` and pointers, are dropped. */
export interface TypeRef {
  /** Evaluates to the class: a `name`, or a `member` of one. Absent for the other forms and for what is not known. */
  name?: Expression;
  /** `choice` is a fixed set of values, such as a union of literals. A `list` has its element type in `arguments`. */
  primitive?: 'text' | 'number' | 'boolean' | 'choice' | 'list';
  arguments?: TypeRef[];
  /** It is a map of these. */
  values?: TypeRef;
  /** `T | null`, `Optional[T]`, `T?`. */
  nullable?: boolean;
}

/** A variable. Within a function one name is one variable: a front end renames one that shadows another (`x#2`). */
export interface Name extends Span {
  kind: 'name';
  name: string;
}

export interface Member extends Span {
  kind: 'member';
  object: Expression;
  name: string;
  /** `a?.b`. Set only on the link that has the `?.`, although it cuts the rest of the chain short too. */
  optional?: boolean;
  /** `p->name`. */
  indirect?: boolean;
}

export interface Index extends Span {
  kind: 'index';
  object: Expression;
  index: Expression;
  optional?: boolean;
  /** `*p`, with the index 0. */
  indirect?: boolean;
}

export type Target = Name | Member | Index;

export interface Argument {
  value: Expression;
  /** A keyword argument. */
  name?: string;
  /** `...a` and `*a` are `list`; `**a` is `record`. */
  spread?: 'list' | 'record';
  /** `out x`, `ref x`, `&x`: `value` is a target that the callee may write. */
  out?: boolean;
}

export interface Call extends Span {
  kind: 'call';
  callee: Expression;
  arguments: Argument[];
  /** Written with `new`. Calling a class constructs it with or without this. */
  construct?: boolean;
  optional?: boolean;
  /** Stands for a JSX element or a tagged template. */
  syntax?: 'element' | 'tag';
}

export interface Assign extends Span {
  kind: 'assign';
  target: Target;
  /** For `a += b` this is `a + b`, with the `target` node itself on the left. */
  value: Expression;
  compound?: boolean;
  /** The variable's declaration. One without an initialiser assigns an `undefined` literal. */
  declares?: 'constant' | 'variable';
  /** C++'s `T&`: the variable is another name for the value's place. */
  byReference?: boolean;
  type?: TypeRef;
}

export interface Literal extends Span {
  kind: 'literal';
  value: Constant;
}

export interface Binary extends Span {
  kind: 'binary';
  operator: ArithmeticOperator | ComparisonOperator;
  /** How an `other` is written, such as `<<`. */
  sign?: string;
  left: Expression;
  right: Expression;
}

/** `results` are a function's several return values, which the caller takes apart with `Cast.result`. */
export interface List extends Span {
  kind: 'list';
  type: 'list' | 'tuple' | 'set' | 'results';
  elements: { value: Expression; spread?: boolean }[];
}

/** An object or dictionary. An entry without a key is spread into it. */
export interface RecordLiteral extends Span {
  kind: 'record';
  entries: { key?: Expression; value: Expression; accessor?: boolean }[];
}

/** A module, or one `name` from it. Every import is an assignment of this: `from a import b` is `b = import(a, b)`. */
export interface ImportExpression extends Span {
  kind: 'import';
  specifier: string;
  name?: string;
}

/** `x as T`. */
export interface Cast extends Span {
  kind: 'cast';
  value: Expression;
  type?: TypeRef;
  /** `x!`. */
  nonNull?: boolean;
  /** `&x`, or an array that is used as a pointer. */
  address?: boolean;
  /** The size of that array, when it is one of bytes. */
  bytes?: number;
  /** One of a call's several results. A library's value stands for all of its own, except for the error. */
  result?: { position: number; isError: boolean };
  /** It is an error that is certainly not null. */
  failure?: boolean;
}

export type Expression =
  | Literal
  | Name
  | Member
  | Index
  | Call
  | Assign
  | Binary
  | List
  | RecordLiteral
  | ImportExpression
  | (Span & { kind: 'regex'; pattern: string; flags: string })
  /** `super` or `super()`: its members are the base class's. Calling it runs the base constructor. */
  | (Span & { kind: 'super' })
  | (Span & { kind: 'slice'; object: Expression; from?: Expression; to?: Expression })
  /** Text made by joining the parts. */
  | (Span & { kind: 'template'; parts: Expression[] })
  | (Span & { kind: 'logical'; operator: 'and' | 'or' | 'coalesce'; left: Expression; right: Expression })
  | (Span & { kind: 'unary'; operator: 'not' | 'negate' | 'typeof' | 'void' | 'delete' | 'other'; operand: Expression })
  | (Span & { kind: 'conditional'; test: Expression; consequent: Expression; alternate: Expression })
  /** A declaration is an assignment of this to its name. */
  | (Span & { kind: 'function'; function: FunctionIR })
  | (Span & { kind: 'class'; class: ClassIR })
  | (Span & { kind: 'await'; value: Expression })
  | (Span & { kind: 'yield'; value?: Expression; delegate?: boolean })
  | Cast
  /** Runs `body`, then gives `result`: for comprehensions, commas and destructuring. Temporaries are named `%1`, `%2`. */
  | (Span & { kind: 'sequence'; body: Statement[]; result: Expression })
  /** Syntax that is not modelled. Its value is derived from its operands. */
  | (Span & { kind: 'unknown'; operands: Expression[] });

export interface If extends Span {
  kind: 'if';
  test: Expression;
  consequent: Statement[];
  alternate: Statement[];
}

/** `while`, `do` and the three-part `for`, whose initialiser is a statement before it. No `test` means forever. */
export interface Loop extends Span {
  kind: 'loop';
  test?: Expression;
  body: Statement[];
  update?: Expression;
  bodyFirst?: boolean;
  /** Runs when the loop ends without a `break`. */
  otherwise?: Statement[];
  label?: string;
}

/** `values` of a mapping are what the language's own loop gives: see `Semantics.mappingsYield`. */
export interface Each extends Span {
  kind: 'each';
  iterable: Expression;
  over: 'values' | 'keys';
  variable: Name;
  body: Statement[];
  otherwise?: Statement[];
  label?: string;
}

/** A case without tests is the default. Cases fall through: where they do not, the front end ends each with a `break`. */
export interface Switch extends Span {
  kind: 'switch';
  subject: Expression;
  cases: (Span & { tests: Expression[]; body: Statement[] })[];
  label?: string;
}

export interface Try extends Span {
  kind: 'try';
  body: Statement[];
  /** One without `types` catches everything. */
  handlers: (Span & { types: Expression[]; variable?: Name; body: Statement[] })[];
  /** Runs after a body that did not throw. */
  otherwise?: Statement[];
  finalizer?: Statement[];
}

export type Statement = {
  /** Made up by the front end, so no rule should report its shape. */
  synthetic?: boolean;
} & (
  | If
  | Loop
  | Each
  | Switch
  | Try
  | (Span & { kind: 'expression'; expression: Expression })
  /** `with`, `using`, try-with-resources: the resource is released when `body` ends. */
  | (Span & { kind: 'using'; resource: Expression; variable?: Name; body: Statement[] })
  /** Only a labelled block has a node. Others are spliced into their parent. */
  | (Span & { kind: 'block'; label: string; body: Statement[] })
  | (Span & { kind: 'return'; value?: Expression })
  | (Span & { kind: 'throw'; value?: Expression })
  | (Span & { kind: 'break'; label?: string })
  | (Span & { kind: 'continue'; label?: string })
);

export interface Parameter extends Span {
  name: string;
  default?: Expression;
  /** Collects the remaining positional (`list`) or keyword (`record`) arguments. */
  rest?: 'list' | 'record';
  keywordOnly?: boolean;
  /** What the function leaves in it goes back to the caller's `out` argument. */
  out?: boolean;
  /** C++'s `T&`: another name for the argument's place. */
  byReference?: boolean;
  type?: TypeRef;
  /** Decorators, annotations, attributes, and the metadata of `Annotated`. */
  decorators?: Expression[];
}

export interface FunctionIR extends Span {
  /** Unique in the file and free of positions, such as `Cart.total` or `routes/get(/items)`. */
  key: string;
  /** Empty for an anonymous function. */
  name: string;
  /** Without the receiver. */
  parameters: Parameter[];
  /** The local that holds the receiver: `this`, `self`, `cls`. Absent for an arrow or a plain Python function. */
  receiver?: string;
  /** Every variable that belongs to this function, parameters and receiver included. Other names are looked up outward. */
  locals: string[];
  /** What is hoisted comes first, marked `synthetic`. An expression body is a synthetic `return`. */
  body: Statement[];
  /** Without those that the front end turned into a method's `role` or `static`. */
  decorators?: Expression[];
  returnType?: TypeRef;
  async?: boolean;
  generator?: boolean;
  /** Has no body in the source: an abstract or interface method, or a stub. */
  abstract?: boolean;
  /** A method that is marked as one that subclasses replace. */
  virtual?: boolean;
  /** A method that is only reached through the interface of this name. */
  through?: string;
  /** Such as `use server`. */
  directives?: string[];
}

export interface Method {
  /** Overloads are several methods of one name. `[]` and `[]=` are run when an instance is indexed. */
  name: string;
  role: 'method' | 'constructor' | 'destructor' | 'getter' | 'setter';
  /** Its receiver, if it has one, is the class. */
  static?: boolean;
  function: FunctionIR;
}

export interface Field extends Span {
  name: string;
  /** In an instance field, the name `this` is the instance. */
  value?: Expression;
  type?: TypeRef;
  /** Belongs to the class, and can be read through an instance too. Every name assigned in a Python class body is. */
  static?: boolean;
  /** A static field that is never assigned again. */
  constant?: boolean;
  /** It holds the part of the object that one of the class's `bases` describes. */
  embedded?: boolean;
  decorators?: Expression[];
}

/** A class, struct, interface or enum. A nested class is a static field. */
export interface ClassIR extends Span {
  /** Unique in the file, like a function's. */
  key: string;
  name: string;
  form: 'class' | 'interface' | 'enum';
  /** Classes with one `name` and one `whole`, such as a folder or a namespace, are parts of one class. */
  whole?: string;
  /** It only adds methods to this type, as `type Role string` does. */
  underlying?: TypeRef;
  bases: Expression[];
  interfaces?: Expression[];
  methods: Method[];
  /** A class that has no constructor of its own or inherited takes its arguments into its fields, in order or by name. */
  fields: Field[];
  decorators?: Expression[];
}

/** One import as written, for rules about imports. Evaluation uses `ImportExpression`. */
export interface Import extends Span {
  specifier: string;
  /** As the other module exports them. Empty when the whole module is imported. */
  names: (Span & { name: string })[];
  /** Erased at run time: `import type`, or under `TYPE_CHECKING`. */
  typeOnly?: boolean;
  /** Inside a function, or `import()`. */
  lazy?: boolean;
  /** Inside a `try`, so it may be meant to fail. */
  optional?: boolean;
}

export interface FileIR {
  /** Relative to the project, with forward slashes. */
  path: string;
  text: string;
  /** Part of the file could not be read. The rest is analysed, and the file is "not verified". */
  fault?: { error: string; offset: number };
  /** Where macros are used. The code that they stand for has their span, so its shape is not reported. */
  expansions?: Span[];
  /** The top-level code. Its key is `MAIN` and its locals are the module's variables. */
  main: FunctionIR;
  /** All of them at any depth, `main` included. */
  functions: FunctionIR[];
  classes: ClassIR[];
  imports: Import[];
  /** From exported name to module variable, which a type does not have. Absent when every variable is exported. */
  exports?: Map<string, string>;
  /** The module variable that is the module's value, as `module.exports` is. */
  exportsVariable?: string;
  /**
   * Specifiers whose every name is passed on to importers (`export *`), visible here (a Java or Go package, a
   * `using` of a namespace, an `#include`), or both (`from a import *`).
   */
  wildcards: { specifier: string; exported: boolean; visible: boolean }[];
}

export const MAIN = '<main>';
