import { programsIn } from '../twins.ts';

export const { twin, sound } = programsIn('App.cs');

export const inController = (members: string, rest = '') =>
  `namespace Shop;\npublic class AppController(ShopContext db, HttpClient http) : ControllerBase {\n${members}\n}\npublic class ShopContext : DbContext {}\n${rest}`;

/** An action whose parameter `input` is untrusted. */
export const inAction = (body: string, members = '', rest = '') =>
  inController(`public async Task Handle(string input) {\n${body}\n}\n${members}`, rest);

export const query = (value: string) => `new SqlCommand("SELECT * FROM Items ORDER BY " + ${value}); ◀`;
