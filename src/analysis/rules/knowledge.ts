import { basename } from 'node:path/posix';
import type { Constant } from '../ir/nodes.ts';

/**
 * Library names as models write them, with `{a,b}` for alternatives. `*` is any run of characters, and a pattern that
 * starts with it is also tried on the code as it is written, unless that runs one of the project's own functions.
 */
export type Names = string | readonly string[];

/** Holds when all that it states holds. With only `argument`, it holds when that is passed. */
export interface Condition {
  /** A position from 0 or a keyword, or several that mean the same. The value of an assignment is argument 0. */
  argument: number | string | (number | string)[];
  /** A dotted path into the argument. */
  field?: string;
  is?: Constant[];
  named?: Names;
  text?: RegExp;
  below?: number;
  /** It is known not to be given, or to be `false`. */
  off?: true;
  /** It is written out in the program: a constant, or a buffer made from one. */
  fixed?: true;
  /** It is a function that only returns `true`. */
  acceptsAll?: true;
}

/** One way to use a library. Every condition in `when` must hold, and none in `unless`. */
export interface Usage {
  call?: Names;
  /** A property, a key or a variable that is written. */
  assign?: Names;
  /** A key in any object, or a keyword in any call. */
  option?: Names;
  /** A library's constant, wherever it is read. */
  read?: Names;
  /** A method, as `Base.name`, that is overridden to do nothing or only to return `true`. */
  stub?: Names;
  /** The call makes an object that the function uses without ever calling this method of it, or setting this property. */
  lacks?: string;
  /** The function also uses a member of this name, or does not. */
  beside?: string;
  notBeside?: string;
  /** The file's text matches this too. */
  inFile?: RegExp;
  /** Inside a branch it is the user's choice, and passes. */
  unconditional?: true;
  when?: Condition[];
  unless?: Condition[];
  /** `secrets` needs names around it that speak of one. `not-checksums` needs that, or no names that speak of caching. */
  purpose?: 'secrets' | 'not-checksums';
  /** Replaces the rule's own. */
  message?: string;
}

export type SettingId =
  | 'weak-hash'
  | 'weak-cipher'
  | 'weak-key'
  | 'fixed-iv'
  | 'weak-random'
  | 'disabled-tls-check'
  | 'obsolete-tls'
  | 'insecure-cookie'
  | 'unverified-token'
  | 'permissive-cors'
  | 'debug-server'
  | 'disabled-escaping'
  | 'insecure-temporary-file';

/** A library call that gives null when it finds nothing. */
export interface Lookup {
  call: Names;
  /** How many arguments it has. With more, it has a default. */
  count?: number;
  /** Its first argument is written as this. */
  given?: Constant;
  /**
   * `map` needs a receiver that is known to be one. Argument 0 is a function for `search`, and a class for `entity`.
   * `regex` needs a pattern that can fail, `row` SQL that can give none, `query` a chain of filters that is not for one
   * well-known record, and `default` a null last argument.
   */
  form?: 'map' | 'search' | 'entity' | 'regex' | 'row' | 'query' | 'default';
  /** It gives a promise or a query, whose result may be null. */
  pending?: true;
  /** Where a language has two kinds of null. */
  gives?: 'null' | 'undefined';
}

export interface Resource {
  open: Names;
  /** Methods of the resource, or functions that are given it. */
  close: string[];
  /** Calls whose result takes over the resource that is their first argument. */
  wrappers?: Names;
  /** The member that is closed, in place of the whole: a response's `Body`. */
  part?: string;
  /** The last names of library calls that use it and do not keep it. */
  borrowers?: RegExp;
}

/** What the rules know of a language. `libraries/LANGUAGE.ts` exports one as `knowledge`. Every part is optional. */
export interface Knowledge {
  settings?: Partial<Record<SettingId, Usage[]>>;
  nulls?: {
    /** What messages call it. */
    word: string;
    lookups: Lookup[];
    /** Properties and keys that may be null. */
    members?: Names;
    /** Calls that give their argument, and later other values, as the first of a pair: React's `useState`. */
    states?: Names;
    /** Calls that fail when their first argument is null. */
    consumers?: Names;
    /** Calls that are true only when their first argument is not null, and those that are false only then. */
    presentIf?: Names;
    absentIf?: Names;
    /** Members that null has too. */
    safeMembers?: RegExp;
    /** Catching one of these shows that the dereference is meant. */
    errors?: string[];
    /** A function that ends without `return` gives null, and so does a variable that is declared without a value. */
    implicit?: boolean;
    /** Adding or ordering a null is an error too. */
    failsInArithmetic?: boolean;
    /** So is arithmetic that cannot be the joining of texts, and assigning to a variable whose type matches this. */
    unboxedTypes?: RegExp;
    /** A null collection is an empty one, which can be indexed, sliced and looped over. */
    hasEmptyCollections?: boolean;
    /** A map's or a function's null counts only for a short look-up by a key from outside, or where it is declared. */
    onlyFinders?: boolean;
    /** A function's null result counts only when the call looks something up by a key that may match nothing. */
    needsOpenKey?: boolean;
    /** A function with the directive `extension` is called on its first argument. */
    hasExtensions?: boolean;
  };
  resources?: Resource[];
  /** Methods that only give a new value. */
  pureMethods?: Names;
  /** Calls that only give a value, whatever they are called on. */
  pureFunctions?: Names;
  /** Calls that give nothing, though they look as if they did. */
  voidCalls?: Names;
  /** Methods that change the size of a collection. */
  resizers?: string[];
  /** Methods that act on what their callback returns, and that do not wait for a promise. */
  predicates?: string[];
  /** Calls that stall an event loop. */
  blockingCalls?: Names;
  /** Calls that send the whole response. */
  responses?: Names;
  /** Calls whose first argument is a regular expression, for an engine that backtracks. */
  regexCalls?: Names;
  /** Calls whose first argument is a format with `%` placeholders, and whose others fill them. */
  formatCalls?: Names;
  /** Names that need no declaration. With it, any other undeclared name is reported. */
  builtins?: string;
  /** Classes that catch every ordinary error. */
  catchAlls?: string[];
  notANumber?: Names;
  traits?: Trait[];
}

export type Trait =
  /** Methods may share a name. Without it, a second definition replaces the first. */
  | 'overloads'
  /** An `async` function does nothing until it is awaited. */
  | 'lazy-coroutines'
  /** A call must fit the function's parameters, and only running it shows that. */
  | 'strict-calls'
  /** Variables belong to the whole function, from the first line, and closures share them. */
  | 'function-scope'
  /** A default is evaluated once, and shared by all calls. */
  | 'shared-defaults'
  /** Equal texts or numbers may be different objects. */
  | 'boxed-values'
  /** `==` on collections compares identity. */
  | 'identity-equality'
  /** `==` on texts compares identity. */
  | 'text-identity'
  /** `%` formats text. */
  | 'percent-format'
  | 'typeof'
  | 'react';

const files = import.meta.glob<Knowledge>('./libraries/*.ts', { eager: true, import: 'knowledge' });
const byLanguage = new Map(Object.entries(files).map(([path, knowledge]) => [basename(path, '.ts'), knowledge]));

export const knowledgeOf = (language: string): Knowledge => byLanguage.get(language) ?? {};

export const languagesWhere = (holds: (knowledge: Knowledge) => unknown): string[] =>
  [...byLanguage].filter(([, knowledge]) => holds(knowledge)).map(([language]) => language);

export const has =
  (trait: Trait) =>
  (knowledge: Knowledge): boolean =>
    knowledge.traits?.includes(trait) ?? false;
