import { alnum, base64, hex, type NamedFormat, urlSafe, UUID } from './format.ts';

export const NAMED_FORMATS: NamedFormat[] = [
  { name: 'AWS secret access key', word: 'secretaccess', shape: base64(40) },
  { name: 'AWS session token', word: 'aws', shape: base64(100, Infinity) },
  { name: 'Algolia admin key', word: 'algoliaadmin', shape: hex(32) },
  { name: 'Cloudflare API token', word: 'cloudflare', shape: urlSafe(37, 40) },
  { name: 'Codecov token', word: 'codecov', shape: UUID },
  { name: 'Cohere key', word: 'cohere', shape: alnum(40) },
  { name: 'Datadog key', word: 'datadog', shape: hex(32, 40) },
  { name: 'Discord bot token', word: 'discord', shape: `${urlSafe(24, 28)}\\.${urlSafe(6)}\\.${urlSafe(27, 40)}` },
  { name: 'Heroku API key', word: 'heroku', shape: UUID },
  { name: 'HubSpot API key', word: 'hubspot', shape: UUID },
  { name: 'Mistral key', word: 'mistral', shape: alnum(32) },
  { name: 'Okta token', word: 'okta', shape: `00${urlSafe(40)}` },
  { name: 'Opsgenie key', word: 'opsgenie', shape: UUID },
  { name: 'Pinecone legacy key', word: 'pinecone', shape: UUID },
  { name: 'Postmark token', word: 'postmark', shape: UUID },
  { name: 'Railway token', word: 'railway', shape: UUID },
  { name: 'Scaleway secret key', word: 'scwsecret', shape: UUID },
  { name: 'Snyk token', word: 'snyk', shape: UUID },
  { name: 'Splunk token', word: 'splunk', shape: UUID },
  { name: 'Twilio auth token', word: 'twilio', shape: `(?:SK)?${hex(32)}` },
];
