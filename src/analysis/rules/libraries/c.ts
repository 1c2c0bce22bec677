import type { Knowledge } from '../knowledge.ts';

const settings: Knowledge['settings'] = {
  'weak-hash': [
    { call: ['MD{2,4,5}', 'MD{2,4,5}_Init', 'EVP_md{2,4,5}'], purpose: 'not-checksums' },
    { call: ['SHA1', 'SHA1_Init', 'EVP_sha1'], purpose: 'secrets' },
  ],
  'weak-cipher': [
    {
      call: [
        'EVP_{des,bf,rc2}_{cbc,ecb,ofb,cfb}',
        'EVP_rc4',
        'EVP_aes_{128,192,256}_ecb',
        'DES_{ecb,ncbc}_encrypt',
        'RC4_set_key',
      ],
    },
  ],
  'weak-key': [
    { call: ['RSA_generate_key_ex', 'EVP_PKEY_CTX_set_rsa_keygen_bits'], when: [{ argument: 1, below: 2048 }] },
    { call: ['RSA_generate_key', 'EVP_RSA_gen'], when: [{ argument: 0, below: 2048 }] },
  ],
  'weak-random': [{ call: '{rand,random,drand48,lrand48}', purpose: 'secrets' }],
  'disabled-tls-check': [
    {
      call: 'curl_easy_setopt',
      when: [
        { argument: 1, named: 'CURLOPT_SSL_VERIFY{PEER,HOST}' },
        { argument: 2, is: [0] },
      ],
    },
  ],
  'obsolete-tls': [{ call: '{SSLv2,SSLv3,TLSv1,TLSv1_1}_{,client_,server_}method' }],
  'insecure-temporary-file': [{ call: '{tmpnam,tempnam,mktemp}' }],
};

export const knowledge: Knowledge = {
  settings,
  traits: ['overloads'],
};
