// What the TypeScript language service and pyright say of a project's symbols. Each gives `symbols`, and for one of
// them the `path:line` of its uses (declarations and comments aside) and of its calls.
import { spawn } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const filesIn = (root, folder, pattern) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => pattern.test(path))
    .map((path) => join(root, folder, path))
    .sort();

export function typescriptPeer(peers, root, folder) {
  const ts = createRequire(join(peers, 'package.json'))('typescript');
  const files = filesIn(root, folder, /\.tsx?$/);
  const options = { target: 'esnext', module: 'esnext', moduleResolution: 'bundler', jsx: 'preserve', strict: true };
  const service = ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => true,
    getCompilationSettings: () => ts.convertCompilerOptionsFromJson(options, root).options,
    getScriptFileNames: () => files,
    getScriptVersion: () => '1',
    getScriptSnapshot: (path) =>
      ts.sys.fileExists(path) ? ts.ScriptSnapshot.fromString(ts.sys.readFile(path)) : undefined,
    getDefaultLibFileName: (settings) => ts.getDefaultLibFilePath(settings),
    getCurrentDirectory: () => root,
  });
  const sourceOf = (path) => service.getProgram().getSourceFile(path);
  const placeOf = (path, offset) =>
    `${relative(root, path)}:${sourceOf(path).getLineAndCharacterOfPosition(offset).line + 1}`;
  const isFunction = (node) => node && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));

  const symbols = files
    .filter((path) => !/\.test\.|\.d\.ts$/.test(path))
    .flatMap((path) =>
      sourceOf(path)
        .statements.flatMap((node) => {
          if (ts.isVariableStatement(node)) return [...node.declarationList.declarations];
          if (!ts.isClassDeclaration(node)) return ts.isFunctionDeclaration(node) && !node.body ? [] : node;
          return [node, ...node.members.filter((member) => member.body || isFunction(member.initializer))];
        })
        .filter((node) => node.name && ts.isMemberName(node.name) && !ts.isModuleDeclaration(node))
        .map((node) => ({
          name: node.name.text,
          place: placeOf(path, node.name.getStart()),
          isCallable: Boolean(node.body) || ts.isClassDeclaration(node) || isFunction(node.initializer),
          at: [path, node.name.getStart()],
        })),
    );

  function isUse({ fileName, textSpan }) {
    const token = ts.getTokenAtPosition(sourceOf(fileName), textSpan.start);
    const { parent } = token;
    const passesOn =
      ts.isImportOrExportSpecifier(parent) ||
      ts.isImportClause(parent) ||
      ts.isShorthandPropertyAssignment(parent) ||
      ts.isBindingElement(parent);
    const declares = parent.name === token && ts.isDeclaration(parent) && !ts.isPropertyAccessExpression(parent);
    return ts.isMemberName(token) && !ts.findAncestor(token, ts.isJSDoc) && (passesOn || !declares);
  }
  return {
    symbols,
    references: ({ at }) =>
      (service.getReferencesAtPosition(...at) ?? [])
        .filter((found) => files.includes(found.fileName) && isUse(found))
        .map(({ fileName, textSpan }) => placeOf(fileName, textSpan.start)),
    callers: ({ at }) =>
      service
        .provideCallHierarchyIncomingCalls(...at)
        .flatMap(({ from, fromSpans }) => fromSpans.map(({ start }) => placeOf(from.file, start))),
    close() {},
  };
}

function languageServer(script, root) {
  const child = spawn(process.execPath, [script, '--stdio'], { cwd: root, stdio: ['pipe', 'pipe', 'inherit'] });
  const waiting = new Map();
  let [buffer, lastId] = [Buffer.alloc(0), 0];
  const send = (message) => {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  };
  const { promise: isReady, resolve: ready } = deferred();
  child.stdout.on('data', (chunk) => {
    buffer = Buffer.concat([buffer, chunk]);
    for (let end; (end = buffer.indexOf('\r\n\r\n') + 4) > 3;) {
      const length = Number(/\d+/.exec(buffer.toString('latin1', 0, end))[0]);
      if (buffer.length < end + length) return;
      const { id, method, params, result } = JSON.parse(buffer.toString('utf8', end, end + length));
      buffer = buffer.subarray(end + length);
      if (!method) waiting.get(id)(result);
      else if (id !== undefined) send({ id, result: null });
      else if (/^Found \d+ source file/.test(params?.message)) ready();
    }
  });
  const request = (method, params) =>
    new Promise((resolve) => (waiting.set(++lastId, resolve), send({ id: lastId, method, params })));
  return { request, notify: (method, params) => send({ method, params }), isReady, close: () => child.kill() };
}

function deferred() {
  let resolve;
  return { promise: new Promise((done) => (resolve = done)), resolve };
}

const KIND = { class: 5, method: 6, property: 7, function: 12, variable: 13, constant: 14 };

export async function pyrightPeer(peers, project, folder) {
  // A copy without the project's own settings, which may leave its tests out.
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'gatehook-pyright-')));
  for (const path of filesIn(project, '', /\.py$/)) cpSync(path, join(root, relative(project, path)));
  writeFileSync(join(root, 'pyrightconfig.json'), JSON.stringify({ extraPaths: [folder] }));
  const { request, notify, isReady, close } = languageServer(
    join(peers, 'node_modules/pyright/langserver.index.js'),
    root,
  );
  const uri = pathToFileURL(root).href;
  const capabilities = { textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } } };
  await request('initialize', {
    processId: process.pid,
    rootUri: uri,
    workspaceFolders: [{ uri, name: 'project' }],
    capabilities,
  });
  notify('initialized', {});
  notify('workspace/didChangeConfiguration', { settings: {} });
  await isReady;
  const placeOf = (file, { start }) => `${relative(root, fileURLToPath(file))}:${start.line + 1}`;

  const symbols = [];
  for (const path of filesIn(root, folder, /\.py$/)) {
    const textDocument = { uri: pathToFileURL(path).href };
    const top = (await request('textDocument/documentSymbol', { textDocument })) ?? [];
    const members = top.flatMap(({ kind, children = [] }) => (kind === KIND.class ? children : []));
    for (const { name, kind, selectionRange } of [...top, ...members.filter((each) => each.kind === KIND.method)]) {
      // The language calls these itself, and has no references to give.
      if (/^__\w+__$/.test(name)) continue;
      const isCallable = kind !== KIND.variable && kind !== KIND.constant;
      symbols.push({
        name,
        place: placeOf(textDocument.uri, selectionRange),
        isCallable,
        at: { textDocument, position: selectionRange.start },
      });
    }
  }

  function isUse({ uri: file, range: { start } }) {
    const before = readFileSync(new URL(file), 'utf8').split('\n')[start.line].slice(0, start.character);
    return !/\b(?:def|class) $/.test(before);
  }
  return {
    symbols,
    async references({ at, place }) {
      const found = (await request('textDocument/references', { ...at, context: { includeDeclaration: true } })) ?? [];
      return found
        .filter(isUse)
        .map((each) => placeOf(each.uri, each.range))
        .filter((each) => each !== place);
    },
    async callers({ at }) {
      const [item] = (await request('textDocument/prepareCallHierarchy', at)) ?? [];
      const calls = (item && (await request('callHierarchy/incomingCalls', { item }))) ?? [];
      return calls.flatMap(({ from, fromRanges }) => fromRanges.map((range) => placeOf(from.uri, range)));
    },
    close() {
      close();
      rmSync(root, { recursive: true });
    },
  };
}
