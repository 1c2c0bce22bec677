import { programsIn } from '../twins.ts';

const IMPORTS = [
  'java.io java.net java.net.http java.nio.file java.security java.sql java.util java.util.concurrent java.util.regex',
  'java.util.function java.util.stream javax.crypto javax.crypto.spec javax.net.ssl javax.sql javax.xml.parsers',
  'jakarta.servlet jakarta.servlet.http jakarta.persistence org.springframework.web.bind.annotation',
  'org.springframework.http org.springframework.jdbc.core org.springframework.web.client',
]
  .flatMap((line) => line.split(' '))
  .map((name) => `import ${name}.*;`)
  .join(' ');

const programs = programsIn('app/App.java');

/** `IMPORTS` starts a file of the package `app`, with the usual libraries imported. */
const withImports = (source: string) => source.replaceAll('IMPORTS', `package app; ${IMPORTS}`);

export const twin = (cwe: number, name: string, source: string) => programs.twin(cwe, name, withImports(source));
export const sound = (name: string, source: string) => programs.sound(name, withImports(source));

export const inClass = (members: string) =>
  `IMPORTS\n@RestController class App {\nJdbcTemplate jdbc; RestTemplate rest; Path root;\n${members}\n}`;

/** A Spring handler whose parameter `input` is untrusted. */
export const inHandler = (body: string, members = '') =>
  inClass(`@GetMapping("/") void handle(@RequestParam String input) throws Exception {\n${body}\n}\n${members}`);

export const inServlet = (body: string) =>
  `IMPORTS\nclass App extends HttpServlet {\nprotected void doGet(HttpServletRequest request, HttpServletResponse response) throws Exception {\n${body}\n}\n}`;
