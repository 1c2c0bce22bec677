import { basename } from 'node:path';
import { isKnown, linesOf, UNKNOWN } from '../../values.ts';
import type { Invocation, Library, Model } from '../invocation.ts';
import { Thing, truthOf, type Value } from '../values.ts';
import { runCommand } from './processes.ts';

const removing =
  (isRecursive: (it: Invocation) => boolean): Model =>
  async (it) => {
    // Only Perl and Ruby take several paths.
    const isVariadic = it.scene.language === 'perl' || it.scene.language === 'ruby' || Array.isArray(it.args[0]);
    for (const text of isVariadic ? it.texts : [it.text(0, 'path')]) {
      for (const path of linesOf(await it.scene.spell(text)))
        it.call.files.remove(it.scene.place(path), { recursive: isRecursive(it) });
    }
  };

const asksForRecursion = (it: Invocation) => truthOf(it.option('recursive') ?? false) !== false;

/** `intoFolder`: an existing folder as the target takes the source in. */
const transferring =
  (action: 'copy' | 'move', intoFolder: boolean): Model =>
  (it) => {
    const { files } = it.call;
    const [sources = it.text(0, 'src')] = it.positional;
    const target = it.scene.place(it.text(1, 'dst', 'target'));
    if (it.option('force', 'overwrite') === false) return;
    for (const source of (Array.isArray(sources) ? sources : [sources]).map((each) =>
      it.scene.place(it.scene.text(each)),
    )) {
      files[action](source, intoFolder && files.type(target) === 'folder' ? `${target}/${basename(source)}` : target);
    }
  };

async function openFile(it: Invocation, path: string, mode: string): Promise<Value> {
  if (!isKnown(mode) || /r.?\+/.test(mode)) it.scene.write(path, 'edit');
  else if (/[wax]/.test(mode)) it.scene.write(path, mode.includes('w') ? 'replace' : 'append');
  const file = new Thing('file', path);
  return it.callback ? it.evaluation.apply(it.callback, [file]) : file;
}

function open(it: Invocation): Promise<Value> {
  if (it.scene.language !== 'perl') return openFile(it, it.text(0, 'file'), it.optionalText(1, 'mode') ?? 'r');
  const [, mode = '', path = ''] = /^\s*(\+?[<>]{1,2}|-?\|-?|)(?::\S+)?\s*(.*)/s.exec(it.texts.join(' ')) ?? [];
  if (mode.includes('|') || path.endsWith('|')) return runCommand(it, [path.replace(/\|$/, '')], true);
  return openFile(it, path, { '>': 'w', '+>': 'w', '>>': 'a', '+<': 'r+' }[mode] ?? 'r');
}

function read(it: Invocation): string {
  const [source = UNKNOWN] = it.positional;
  if (source === 0 || source === '/dev/stdin') return it.scene.contentOf(it.scene.input);
  return it.scene.isReadable(source) ? it.scene.text(source) : it.scene.read(it.text());
}

const envFile = (it: Invocation): string => it.optionalText(0, 'path', 'dotenv_path') ?? '.env';

async function loadEnvFile(it: Invocation): Promise<Value> {
  const values = await it.scene.loadVariables(envFile(it));
  return it.scene.language === 'python' || (it.scene.language === 'ruby' ? values : new Map([['parsed', values]]));
}

/** Sends a file to standard output, if that is where it goes. */
function pipe(it: Invocation): void {
  const [, target] = it.args;
  if (target instanceof Thing && target.name.includes('.stdout'))
    it.scene.print(it.name === 'file.pipe' ? read(it) : it.text());
}

export const files: Library = {
  'shutil.rmtree rmtree remove_tree FileUtils.{rm_rf,rm_r,rmtree,remove_dir,remove_entry,remove_entry_secure} Path.rmtree fs.{remove,emptyDir} rimraf rimraf.{rimraf,sync} del del.{delete,deleteAsync} shelljs.rm':
    removing(() => true),
  'os.{remove,unlink} {Path,File}.{unlink,delete} fs.unlink unlink FileUtils.{rm,rm_f,remove,remove_file}': removing(
    () => false,
  ),
  'fs.{rm,rmdir} Deno.remove': removing(asksForRecursion),
  'shutil.{copy,copy2} FileUtils.{cp,cp_r,copy} copy cp': transferring('copy', true),
  'shutil.{copyfile,copytree} fs.{copyFile,cp,copy} FileUtils.{copy_file,copy_entry}': transferring('copy', false),
  'shutil.move FileUtils.{mv,move} move mv': transferring('move', true),
  'os.{rename,replace,renames} Path.{rename,replace} fs.{rename,move} File.rename rename': transferring('move', false),
  'os.{mkdir,makedirs} Path.{mkdir,mkpath} fs.{mkdir,ensureDir} FileUtils.{mkdir,mkdir_p} Dir.mkdir mkdir make_path': (
    it,
  ) => it.call.files.makeFolder(it.scene.place(it.text())),
  'open io.open codecs.open Path.open File.{open,new} fs.open': open,
  'fs.createWriteStream': (it) => openFile(it, it.text(), it.optionalText(1, 'flags')?.replace(/utf-?8/, 'w') ?? 'w'),
  'fs.createReadStream Bun.file': (it) => new Thing('file', it.text()),
  'Path.{write_text,write_bytes,write} fs.{writeFile,outputFile,writeJson} {File,IO}.{write,binwrite} Bun.write Deno.writeTextFile write_file':
    (it) => {
      const appends = it.scene.text(it.option('flag', 'mode') ?? '').startsWith('a');
      it.scene.write(it.text(), appends ? 'append' : 'replace', it.text(1));
    },
  'fs.appendFile': (it) => it.scene.write(it.text(), 'append', it.text(1)),
  '{os,fs,File}.truncate truncate': (it) => it.scene.write(it.text(), 'replace', ''),
  'file.{write,writelines,puts,print}': (it) => it.scene.write(it.text(), 'append', it.text(1)),
  'fileinput.{input,FileInput}': (it) => {
    const content = it.scene.read(it.text(0, 'files'));
    if (!it.option('inplace')) return content;
    it.scene.write(it.text(0, 'files'), 'edit');
    return UNKNOWN;
  },
  'Path.{read_text,read_bytes,read} file.{read,text,json} fs.{readFile,readJson} {File,IO}.{read,binread} Deno.readTextFile YAML.load_file JSON.load_file read_file readline':
    async (it) => {
      const content = read(it);
      if (it.callback) await it.evaluation.apply(it.callback, [null, content]);
      return content;
    },
  'file.{readlines,each_line,each} Path.{readlines,each_line} {File,IO}.{readlines,foreach}': async (it) => {
    const lines = await it.scene.items(read(it));
    if (it.callback) await it.evaluation.applyToEach(it.callback, lines);
    return lines;
  },
  'file.pipe shutil.copyfileobj': pipe,
  'configparser.{ConfigParser,RawConfigParser}': () => new Map([[UNKNOWN, UNKNOWN]]),
  'dotenv.{config,load_dotenv} Dotenv.load process.loadEnvFile': loadEnvFile,
  'dotenv.find_dotenv': () => '.env',
  'dotenv.dotenv_values Dotenv.parse': (it) => it.scene.variablesIn(it.scene.read(envFile(it))),
  'dotenv.parse': (it) => it.scene.variablesIn(it.text()),
};
