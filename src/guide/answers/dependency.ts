import { messageOf, UserError } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import type { DependencyServices } from '../../policy/sections/guide.ts';
import { secretsIn } from '../../secrets/redact.ts';
import { shortened } from '../code/lookup.ts';
import type { Answer, Question } from '../question.ts';
import type { ECOSYSTEMS, Input } from '../tools.ts';
import { advisories, type Advisory, NotFound, oneVersion, versionsOf } from './registries.ts';

/** Each one's name at OSV, and the shape of its packages' names. */
const SYSTEMS: Record<(typeof ECOSYSTEMS)[number], { osv: string; names: RegExp }> = {
  npm: { osv: 'npm', names: /^(?:@\w[\w.-]*\/)?[\w-][\w.-]*$/ },
  pypi: { osv: 'PyPI', names: /^\w[\w.-]*$/ },
  maven: { osv: 'Maven', names: /^\w[\w.-]*:\w[\w.-]*$/ },
  nuget: { osv: 'NuGet', names: /^\w[\w.-]*$/ },
  go: { osv: 'Go', names: /^\w[\w.-]*(?:\/[\w.~-]+)*$/ },
  cargo: { osv: 'crates.io', names: /^\w[\w-]*$/ },
};
const EXACT_VERSION = /^v?\d[\w.+!-]{0,100}$/;
const MOST_NAME_CHARACTERS = 214;
const MOST_LISTED = 10;
const YOUNG_DAYS = 30;
const SEVERITY_ORDER = ['CRITICAL', 'HIGH', 'MODERATE', 'LOW', ''];

interface Listing {
  lines: string[];
  /** As the registry spells them. */
  key?: { name: string; version: string };
  isMissing?: boolean;
}

async function lookUp(
  services: DependencyServices,
  { ecosystem, name, version }: Input<'check_dependency'>,
): Promise<Listing> {
  const unknown = (error: unknown) => `unknown (${messageOf(error)})`;
  let versions: Awaited<ReturnType<typeof versionsOf>>;
  try {
    versions = await versionsOf(services, ecosystem, name);
  } catch (error) {
    if (!(error instanceof NotFound)) return { lines: [`Exists: ${unknown(error)}`, 'Licence: unknown'] };
    const warning =
      'Unless it is private or hours old, the name is wrong. Do not install it: anyone could publish under it.';
    return { lines: [`Exists: no public package has this name. ${warning}`], isMissing: true };
  }
  const latest = versions.find(({ isDefault }) => isDefault)?.versionKey;
  const [first] = versions.flatMap(({ publishedAt }) => publishedAt ?? []).sort();
  const isYoung = first !== undefined && Date.now() - Date.parse(first) < YOUNG_DAYS * 86_400_000;
  const age =
    first &&
    `first published ${first.slice(0, 10)}${isYoung ? ', which is very recent: make sure that it is the package you mean' : ''}`;
  const lines = [
    `Exists: yes; ${[latest && `latest ${latest.version}`, plural(versions.length, 'version'), age].filter(Boolean).join(', ')}`,
  ];
  const wanted = version ?? latest?.version;
  if (wanted === undefined) return { lines: [...lines, 'Licence: unknown (no version is marked as the latest)'] };
  try {
    const found = await oneVersion(services, ecosystem, name, wanted);
    const licence = `Licence: ${found.licenses.join(', ') || 'unknown'}`;
    return {
      lines: [...lines, licence, ...(found.isDeprecated ? [`Version ${wanted} is deprecated.`] : [])],
      key: found.versionKey,
    };
  } catch (error) {
    if (error instanceof NotFound) return { lines: [...lines, `There is no version ${wanted}.`], isMissing: true };
    return { lines: [...lines, `Licence: ${unknown(error)}`], key: { name: latest?.name ?? name, version: wanted } };
  }
}

/** CWE-506 is embedded malicious code. */
const isMalware = ({ id, database_specific: details }: Advisory) =>
  id.startsWith('MAL-') || details?.cwe_ids?.includes('CWE-506') === true;

const severityOf = ({ database_specific: details }: Advisory) =>
  SEVERITY_ORDER.find((word) => word === details?.severity) ?? '';

/** Several databases report one flaw. The gravest report of each is kept. */
function describe(reports: Advisory[], name: string): string[] {
  const seen = new Set<string>();
  const lines = reports
    .toSorted((a, b) => SEVERITY_ORDER.indexOf(severityOf(a)) - SEVERITY_ORDER.indexOf(severityOf(b)))
    .flatMap((report) => {
      const { id, aliases, summary = '', affected } = report;
      const isKnown = [id, ...aliases].some((each) => seen.has(each));
      for (const each of [id, ...aliases]) seen.add(each);
      const ranges = affected
        .filter((each) => each.package?.name.toLowerCase() === name.toLowerCase())
        .flatMap((each) => each.ranges);
      const fixes = ranges
        .filter(({ type }) => type !== 'GIT')
        .flatMap(({ events }) => events.flatMap(({ fixed }) => fixed ?? []));
      const words = [
        id,
        severityOf(report).toLowerCase(),
        shortened(summary, 120),
        fixes.length > 0 && `(fixed in ${[...new Set(fixes)].join(', ')})`,
      ];
      return isKnown ? [] : `- ${words.filter(Boolean).join(' ').replace(/\s+/g, ' ')}`;
    });
  if (lines.length === 0) return ['none known'];
  return [
    String(lines.length),
    ...lines.slice(0, MOST_LISTED),
    ...(lines.length > MOST_LISTED ? [`- and ${lines.length - MOST_LISTED} more`] : []),
  ];
}

/** Sends the ecosystem, the name and the version, and nothing else. */
export async function checkDependency(
  input: Input<'check_dependency'>,
  { policy, project, env }: Question,
): Promise<Answer> {
  const { ecosystem, name } = input;
  const written = input.version && input.version !== 'latest' ? input.version : undefined;
  if (name.length > MOST_NAME_CHARACTERS || !SYSTEMS[ecosystem].names.test(name)) {
    throw new UserError(`that is not the name of a package in ${ecosystem}. Give the version apart.`);
  }
  if (written !== undefined && (!EXACT_VERSION.test(written) || /\.x$/i.test(written)))
    throw new UserError('give an exact version, not a range, or none for the latest.');
  if (secretsIn(`${name} ${written ?? ''}`, { root: project.root, env }).length > 0)
    throw new UserError('that holds a secret, so it was not sent.');
  const services = policy.guide.dependencies;
  if (services === 'off') return { text: `${name}: unknown. The policy has turned the dependency check off.` };

  const version = ecosystem === 'go' ? written?.replace(/^v?/, 'v') : written;
  const { lines, key = { name, version }, isMissing } = await lookUp(services, { ecosystem, name, version });
  const heading = `${ecosystem} ${key.name}${key.version ? ` ${key.version}` : ''}`;
  // Malware is taken off the registry, so a package that is missing is still asked about.
  try {
    // deps.dev lowers the case of a NuGet name, and OSV knows it only as its author spells it.
    const isCased = ecosystem === 'nuget';
    const reports = await advisories(services, SYSTEMS[ecosystem].osv, isCased ? name : key.name, key.version);
    if (isCased && reports.length === 0) lines.push('OSV was asked for the name in exactly this upper and lower case.');
    const reach = key.version ? '' : ', in any version';
    const malware = `Malware reports${reach}: ${describe(reports.filter(isMalware), key.name).join('\n')}`;
    const flaws = `Vulnerabilities${reach}: ${describe(
      reports.filter((each) => !isMalware(each)),
      key.name,
    ).join('\n')}`;
    return { text: [heading, ...lines, malware, flaws].join('\n'), objects: isMissing || reports.length > 0 };
  } catch (error) {
    return {
      text: [heading, ...lines, `Malware reports and vulnerabilities: unknown (${messageOf(error)})`].join('\n'),
      objects: isMissing,
    };
  }
}
