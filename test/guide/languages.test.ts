// One small shop in each language. `<save>` marks the calls that may run DiskStore's save, and `<round>` those of the
// function round. Every shop also has namesakes of both, which must not be found.
import { describe, expect, test } from 'vitest';
import { languages } from '../../src/analysis/languages/registry.ts';
import { guideTo, marked, placesIn } from './support.ts';

const SHOPS = {
  javascript: {
    'store.ts': `export interface Store {
  save(item: string): void;
}
export class DiskStore implements Store {
  save(item: string) {}
}
export const round = (amount: number) => amount;`,
    'index.ts': `export { DiskStore as Disk, round as nearest } from './store';`,
    'cart.ts': `import { Disk, nearest } from './index';
import type { Store } from './store';
class Draft {
  save() {}
}
export class Cart {
  constructor(private store: Store) {}
  checkout(draft: Draft) {
    this.store.save('a'); // <save>
    new Disk().save('b'); // <save>
    draft.save();
    // store.save() in a comment, and round(1)
    return nearest(1) + Math.round(2); // <round>
  }
}`,
  },
  python: {
    'shop/__init__.py': '',
    'shop/store.py': `class Store:
    def save(self, item): ...

class DiskStore(Store):
    def save(self, item):
        pass

def round(amount):
    return amount
`,
    'shop/cart.py': `from . import store as stores
from .store import DiskStore, Store

class Draft:
    def save(self): pass

class Cart:
    def __init__(self, store: "Store"):
        self.store = store

    def checkout(self, draft: Draft):
        """Does store.save(item)."""
        self.store.save("a")  # <save>
        DiskStore().save("b")  # <save>
        draft.save()
        round(2)
        return stores.round(1)  # <round>
`,
  },
  java: {
    'src/shop/store/Store.java': `package shop.store;
public interface Store {
  void save(String item);
}`,
    'src/shop/disk/DiskStore.java': `package shop.disk;
import shop.store.Store;
public class DiskStore implements Store {
  public void save(String item) {}
  public static class Money {
    public static int round(int amount) { return amount; }
  }
}`,
    'src/shop/Cart.java': `package shop;
import shop.disk.DiskStore;
import shop.store.*;
class Draft { void save() {} }
public class Cart {
  private Store store;
  int checkout(Draft draft) {
    store.save("a"); // <save>
    new DiskStore().save("b"); // <save>
    draft.save();
    Math.round(2.0);
    return DiskStore.Money.round(1); // <round>
  }
}`,
  },
  csharp: {
    'Store.cs': `namespace Shop.Stores;
public interface Store {
  void save(string item);
}
public partial class DiskStore {
}
public static class Money {
  public static int round(int amount) => amount;
}`,
    'DiskStore.cs': `namespace Shop.Stores;
public partial class DiskStore : Store {
  public void save(string item) {}
}`,
    'Cart.cs': `using Shop.Stores;
namespace Shop;
class Draft { public void save() {} public void round() {} }
public class Cart(Store store) {
  int checkout(Draft draft) {
    store.save("a"); // <save>
    new DiskStore().save("b"); // <save>
    draft.save();
    draft.round();
    return Money.round(1); // <round>
  }
}`,
  },
  go: {
    'go.mod': 'module example.com/shop\n',
    'store/store.go': `package store

type Store interface {
	save(item string)
	Close()
}

type DiskStore struct{}

func round(amount int) int { return amount }
`,
    'store/disk.go': `package store

func (d *DiskStore) save(item string) {}
func (d *DiskStore) Close()           {}
`,
    'store/cart.go': `package store

type Draft struct{}

func (d Draft) save()  {}
func (d Draft) round() {}

type Cart struct{ store Store }

func (c *Cart) checkout(draft Draft) int {
	c.store.save("a") // <save>
	disk := &DiskStore{}
	disk.save("b") // <save>
	draft.save()
	draft.round()
	return round(1) // <round>
}
`,
  },
  c: {
    'store.h': `namespace shop {
class Store {
 public:
  virtual void save(int item) = 0;
};
class DiskStore : public Store {
 public:
  void save(int item) override;
};
int round(int amount);
}`,
    'store.cc': `#include "store.h"
namespace shop {
void DiskStore::save(int item) {}
int round(int amount) { return amount; }
}`,
    'cart.cc': `#include "store.h"
class Draft { public: void save() {} void round() {} };
class Cart {
  shop::Store* store;
  int checkout(Draft& draft) {
    store->save(1); // <save>
    shop::DiskStore disk;
    disk.save(2); // <save>
    draft.save();
    draft.round();
    return shop::round(1); // <round>
  }
};`,
  },
};

const ROUND = {
  javascript: 'store.ts:round',
  python: 'store.round',
  java: 'Money.round',
  csharp: 'Money.round',
  go: 'store.go:round',
  c: 'store.cc:round',
};

describe.each(languages.filter(({ isData }) => !isData).map(({ name }) => name))('%s', (language) => {
  const files = SHOPS[language];

  test('callers come through aliases and interfaces, without namesakes', async () => {
    const { ask } = guideTo(files);
    expect(placesIn(await ask('callers', { symbol: 'DiskStore.save' }))).toEqual(marked(files, 'save'));
    expect(placesIn(await ask('callers', { symbol: ROUND[language] }))).toEqual(marked(files, 'round'));
    expect(placesIn(await ask('references', { symbol: 'DiskStore.save' }))).toEqual(marked(files, 'save'));
  });

  test('search, source, callees and hierarchy', async () => {
    const { ask } = guideTo(files);
    expect(await ask('search', { query: 'checkout draft' })).toMatch(/^\S+\n \d+ Cart: .*checkout\(.*draft.*$/);
    expect(await ask('search', { query: 'draft.save()', in: 'body' })).toContain('Cart.checkout: draft.save()');
    expect(await ask('source', { symbol: 'checkout' })).toMatch(/^\S+:\d+-\d+\n.*checkout[^]*<round>[\s}]*$/);
    expect(await ask('callees', { symbol: 'Cart.checkout' })).toMatch(
      /Store\.save[^]*DiskStore\.save[^]*Draft\.save[^]*round/,
    );
    expect(await ask('hierarchy', { symbol: 'Store' })).toMatch(/\nDescendants:\n DiskStore \S+$/m);
    expect(await ask('hierarchy', { symbol: 'DiskStore' })).toMatch(/\nAncestors:\n Store \S+$/);
    expect(await ask('hierarchy', { symbol: 'Store.save' })).toMatch(/\nOverridden by:\n DiskStore\.save \S+$/);
  });
});

test.each([
  [
    'CommonJS, under any name',
    'fee',
    {
      'fees.js': 'function fee() {}\nmodule.exports = fee; // <use>',
      'tax.js': "exports.levy = function () {};\nconst charge = require('./fees'); // <use>\ncharge(); // <use>",
      'other.js': 'const fee2 = (fee) => fee();',
    },
  ],
  [
    'a default export, a namespace, JSX and types',
    'Card',
    {
      'card/index.tsx': 'export default function Card() {}',
      'page.tsx': `import Tile from './card'; // <use>
type Props = Parameters<typeof Tile>; // <use>
const text = { Tile: 'Tile', pattern: /Tile'/ };
export const page = () => (
  <Tile> {/* x */ ''} {// <use>
  }
  </Tile> // <use>
);`,
    },
  ],
  [
    'prototypes',
    'Queue.push',
    {
      'queue.js':
        'function Queue() {}\nQueue.prototype.push = function () {};\nnew Queue().push(); // <use>\n[].push();',
    },
  ],
  [
    'an attribute that is only assigned',
    'Job.state',
    {
      'job.py':
        'class Job:\n    def __init__(self):\n        self.state = 0\n\ndef show(job: Job, other: str):\n    other.state\n    return job.state  # <use>\n',
    },
  ],
  [
    "a field of C's plain structs",
    'timer_s.due',
    {
      'timer.h': 'typedef struct timer_s timer_t;\nstruct timer_s { int due; };\nstruct bill { int due; };\n',
      'timer.c':
        '#include "timer.h"\nint left(timer_t* timer, struct bill* bill) {\n  bill->due = 0;\n  return timer->due; // <use>\n}\n',
    },
  ],
  [
    "C#'s extension methods, where their namespace is used",
    'Texts.Shout',
    {
      'Texts.cs': 'namespace Lib;\npublic static class Texts { public static string Shout(this string s) => s; }',
      'Use.cs': 'using Lib;\nclass Use {\n  string Loud => "a".Shout(); // <use>\n}',
      'Other.cs': 'class Other {\n  string Loud => "a".Shout();\n}',
    },
  ],
  [
    "C's macros",
    'TWICE',
    {
      'a.h': '#define TWICE(x) \\\n  ((x) * 2)\n',
      'a.c': '#include "a.h"\nint f(int n) {\n  return TWICE(n); // <use>\n}\n',
    },
  ],
])('references follow %s', async (_, symbol, files) => {
  expect(placesIn(await guideTo(files).ask('references', { symbol }))).toEqual(marked(files, 'use'));
});
