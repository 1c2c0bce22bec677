import { describe } from 'vitest';
import { inClass, inServlet, sound, twin } from './support.ts';

const inMethod = (body: string, members = '') =>
  inClass(`Object work(String text, List<String> items) throws Exception {\n${body}\nreturn text; }\n${members}`);

describe('settings', () => {
  twin(
    328,
    'a hash of a password',
    inClass(
      'byte[] store(String password) throws Exception {\nMessageDigest digest = MessageDigest.getInstance("«SHA-1¦SHA-256»"); ◀\nreturn digest.digest(password.getBytes()); }',
    ),
  );
  sound(
    'a checksum',
    inClass(
      'byte[] of(byte[] content) throws Exception { var digest = MessageDigest.getInstance("MD5"); return digest.digest(content); }',
    ),
  );
  twin(
    327,
    'a cipher from a properties file',
    `${inMethod('Properties all = new Properties(); all.load(getClass().getResourceAsStream("/app.properties"));\nCipher.getInstance(all.getProperty("cipher", "AES/GCM/NoPadding")); ◀')}\n--- resources/app.properties\ncipher=«DES¦AES/GCM/NoPadding»`,
  );
  twin(327, 'the default mode', inMethod('Cipher.getInstance("«AES¦RSA/ECB/OAEPPadding»"); ◀'));
  twin(
    329,
    'an IV of zeros',
    inMethod('byte[] iv = new byte[16]; «¦new SecureRandom().nextBytes(iv);»\nnew IvParameterSpec(iv); ◀'),
  );
  twin(
    329,
    'an IV in a field',
    inMethod(
      'new GCMParameterSpec(128, «IV¦text.getBytes()»); ◀',
      'static final byte[] IV = "0123456789ab".getBytes("UTF-8");',
    ),
  );
  twin(
    338,
    'a token',
    inMethod(
      'long n = random.nextLong(); ◀\nString resetToken = Long.toHexString(n);',
      'final Random random = new «Random¦SecureRandom»();',
    ),
  );
  twin(
    942,
    'credentials from any origin',
    inMethod('registry.addMapping("/**").allowedOriginPatterns("«*¦https://a.com»").allowCredentials(true); ◀'),
  );
  sound(
    'a generator from elsewhere',
    inClass('byte[] salt(Random random) { byte[] salt = new byte[8]; random.nextBytes(salt); return salt; }'),
  );
  twin(
    295,
    'a trust manager',
    inMethod(
      'new X509TrustManager() { public void checkClientTrusted(Object chain, String type) {}\npublic void checkServerTrusted(Object chain, String type) { «¦check(chain);» } }; ◀',
    ),
  );
  twin(
    295,
    'a host name verifier',
    inMethod('HttpsURLConnection.setDefaultHostnameVerifier((host, session) -> «true¦host.equals("a")»); ◀'),
  );
  twin(
    614,
    'a session cookie',
    inServlet(
      'Cookie cookie = new Cookie("SESSION", request.changeSessionId()); ◀\ncookie.setHttpOnly(true); «¦cookie.setSecure(true);» response.addCookie(cookie);',
    ),
  );
  twin(
    614,
    "Spring's cookie",
    inMethod('ResponseCookie.from("token", text).httpOnly(true)«¦.secure(true)».build(); ◀'),
  );
});

describe('null', () => {
  twin(
    476,
    'a missing parameter',
    inServlet('String mode = request.getParameter("mode");\nif («mode.equals("a")¦"a".equals(mode)») return; ◀'),
  );
  twin(
    476,
    'an optional parameter',
    inClass(
      '@GetMapping int size(@RequestParam(required = false«¦, defaultValue = ""») String q) {\nreturn q.length(); } ◀',
    ),
  );
  twin(
    476,
    'orElse(null)',
    inMethod('String first = items.stream().findFirst().orElse(«null¦""»);\nfirst.length(); ◀'),
  );
  twin(
    476,
    'a map in a field',
    inMethod(
      'String name = names.get(text); «¦if (name == null) return "";»\nname.length(); ◀',
      'final Map<String, String> names = new HashMap<>();',
    ),
  );
  twin(
    476,
    'branches on a constant',
    inMethod(
      'String name = null; if (STRICT) name = «System.getenv("A")¦"a"»;\nif (STRICT) name.length(); ◀',
      'static final boolean STRICT = true;',
    ),
  );
  sound(
    'an accessor that is null only in another state',
    inMethod('parent().length();', 'String parent; String parent() { return parent == null ? null : parent; }'),
  );
  twin(
    476,
    'a finder, but not a switch that is off',
    inMethod(
      'find(text).length(); ◀',
      'boolean on; String find(String key) { if («key.startsWith("a")¦!on») return null; return key.replace("a", "b"); }',
    ),
  );
  twin(476, 'the wrong operator', inMethod('if (text «== null &&¦!= null &&» text.isEmpty()) return ""; ◀'));
  twin(
    476,
    "a library's test",
    inMethod(
      'String home = System.getenv("A"); «¦if (!org.springframework.util.StringUtils.hasText(home)) return "";»\nhome.length(); ◀',
    ),
  );
});

describe('bugs', () => {
  twin(
    772,
    'a stream that is not closed',
    inMethod('«FileReader in = new FileReader("a");¦try (FileReader in = new FileReader("a"))» { in.read(); } ◀'),
  );
  twin(
    772,
    'a reader around a file',
    inMethod('BufferedReader in = new BufferedReader(new FileReader("a")); ◀\ntext = in.readLine(); «¦in.close();»'),
  );
  twin(
    772,
    'a file that is wrapped later',
    inMethod(
      'Reader file = new FileReader("a");\nBufferedReader in = new BufferedReader(file); ◀\ntext = in.readLine(); «¦file.close();»',
    ),
  );
  twin(
    772,
    'a pooled connection',
    inMethod(
      'Connection c = source.getConnection(); ◀\ntry { c.commit(); } finally { «¦c.close();» }',
      'DataSource source;',
    ),
  );
  twin(595, 'texts compared by identity', inMethod('if («text == "a"¦text.charAt(0) == \'a\'») return 1; ◀'));
  twin(252, 'a result that is dropped', inMethod('«¦text = »text.trim(); ◀'));
  twin(
    390,
    'an exception that is not thrown',
    inMethod('if (items.isEmpty()) «¦throw »new IllegalStateException("none"); ◀'),
  );
  twin(685, 'a format', inMethod('text = String.format("%s of %d%%%n", text«¦, 2»); ◀'));
  twin(
    664,
    'a list that changes in its loop',
    inMethod('for (String item : «items¦List.copyOf(items)») if (item.isEmpty())\nitems.remove(item); ◀'),
  );
  twin(193, 'a loop past the end', inMethod('for (int i = 0; i «<=¦<» items.size(); i++) text += items.get(i); ◀'));
  twin(1164, 'a parameter assigned to itself', inClass('String name; App(String name) {\n«¦this.»name = name; } ◀'));
  twin(
    674,
    'a getter that calls itself',
    inClass(
      'String name; String getName() {\nreturn «getName()¦name»; } ◀\nString getName(int n) { return getName(); }',
    ),
  );
  twin(
    758,
    'an import of a class that is not written',
    '--- com/shop/web/App.java\npackage com.shop.web;\nimport com.shop.data.«Orders¦Order»; ◀\nclass App {}\n--- com/shop/data/Order.java\npackage com.shop.data; public class Order {}',
  );
});
