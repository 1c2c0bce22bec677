import { inClass, inServlet, sound, twin } from '../java/support.ts';

const FINDERS = `final Map<String, String> names = new HashMap<>(); final List<String> stack = new ArrayList<>(); String own;
String find(String key) { return names.get(key); }
static class Form { String name; Form inner; String getName() { return name; } Form getInner() { return inner; } }`;
const withFinders = (members: string) => inClass(`${FINDERS}\n${members}`);

twin(
  476,
  'a key from the caller, but not a constant',
  withFinders('int size(String key) { return find(«key.trim()¦"main"»).length(); } ◀'),
);
twin(
  476,
  "a key from the caller, but not from the object's own field",
  withFinders('int size(String key) { String name = «key¦own»;\nreturn names.get(name).length(); } ◀'),
);
twin(
  476,
  "a form's field, but not a link between objects",
  withFinders('int size(Form form) { return find(form«¦.getInner()».getName()).length(); } ◀'),
);
twin(
  476,
  "a caller's list of keys, but not the table's own",
  withFinders(
    'void show(List<String> keys) { «for (String key : keys) {¦for (Iterator<String> it = stack.iterator(); it.hasNext();) { String key = it.next();»\nfind(key).length(); } } ◀',
  ),
);
twin(
  476,
  'a key that was asked about',
  withFinders('int size(String key) { «¦if (!names.containsKey(key)) return 0;»\nreturn find(key).length(); } ◀'),
);
twin(
  476,
  'a key that a helper has registered',
  withFinders(
    'void register(String key) { names.put(key, ""); }\nint size(String key) { «¦register(key);»\nreturn names.get(key).length(); } ◀',
  ),
);
twin(
  476,
  'the same look-up, tested first',
  withFinders(
    'int size(Form form) { «¦if (find(form.getName()) == null) return 0;»\nreturn find(form.getName()).length(); } ◀',
  ),
);
twin(
  476,
  'a null for a key that matches nothing, but not only for an empty one',
  withFinders(
    'String cut(String text) { if (text == null || text.«contains("/")¦isEmpty()») return null; return text.replace("a", ""); }\nint size(String key) { return cut(key).length(); } ◀',
  ),
);
twin(
  476,
  'one look-up is reported once',
  withFinders(
    'void show(String key, boolean all) { String name = find(key); «¦if (name == null) return;»\nif (all) name.length(); ◀\nelse name.hashCode(); }',
  ),
);
twin(
  476,
  'a header by name, but not one that the request lists',
  inServlet('String name = «"Accept"¦request.getHeaderNames().nextElement()»;\nrequest.getHeader(name).length(); ◀'),
);
sound(
  'a method that takes no key',
  withFinders(
    'String peek() { try { return stack.get(0); } catch (IndexOutOfBoundsException e) { return null; } }\nint size() { return peek().length(); }',
  ),
);
