// Changes whose fault shows only outside the diff. Each edits its first file, and `shows` is the code that gives it away.

const filler = (line, count = 12) => `${line}\n`.repeat(count);

export const distantFaults = {
  'TypeScript: a function returns null where it threw': {
    files: {
      'src/users.ts': `export function findUser(id: string) {\n  const user = table.get(id);\n  if (!user) throw new NotFoundError(id);\n  return user;\n}\n`,
      'src/index.ts': `export * from './users';\n`,
      'src/mail.ts': `import { findUser } from '.';\n\nexport function greet(id: string) {\n  const user = findUser(id);\n${filler('  trace();')}  return send(user.email);\n}\n`,
    },
    edit: ['throw new NotFoundError(id)', 'return null'],
    shows: ['findUser (src/users.ts:1) changes what it returns', 'send(user.email)'],
  },
  'JavaScript: a default export becomes asynchronous': {
    files: {
      'lib/allowed.js': `function isAllowed(user) {\n  return roles.has(user.role);\n}\n\n\n\nmodule.exports = isAllowed;\n`,
      'routes.js': `const may = require('./lib/allowed');\n\nfunction remove(request) {\n  if (!may(request.user)) return deny();\n}\n`,
    },
    edit: ['function isAllowed', 'async function isAllowed'],
    shows: ['asynchronous', 'if (!may(request.user))'],
  },
  'JavaScript: a key of the result is renamed, and one caller of many reads it': {
    files: {
      'session.js': `export function describe(session) {\n  return {\n    userId: session.owner,\n    age: 1,\n  };\n}\n`,
      ...Object.fromEntries(
        Array.from({ length: 40 }, (_, index) => [
          `views/v${index}.js`,
          `import { describe } from '../session.js';\nexport function view${index}(session) {\n  const facts = describe(session);\n  return render(facts.${index === 9 ? 'userId' : 'age'});\n}\n`,
        ]),
      ),
    },
    edit: ['userId', 'user_id'],
    shows: ['render(facts.userId)', 'Left out: '],
  },
  'TypeScript: a string in a union is added to': {
    files: {
      'state.ts': `export type JobState = 'queued' | 'done';\n`,
      'label.ts': `import type { JobState } from './state';\nexport function label(state: JobState) {\n${filler('  trace();')}  switch (state) {\n    case 'queued':\n      return 'Waiting';\n    default:\n      return 'Succeeded';\n  }\n}\n`,
    },
    edit: ["'done'", "'done' | 'failed'"],
    shows: ["return 'Succeeded'"],
  },
  'TSX: a default of a component changes': {
    files: {
      'Button.tsx': `export const Button = ({ type = 'button', label }) => {\n  return <button type={type}>{label}</button>;\n};\n`,
      'Form.tsx': `import { Button } from '@/Button';\nexport function Form() {\n  return <form><Button label="Cancel" /></form>;\n}\n`,
    },
    edit: ["'button'", "'submit'"],
    shows: ['<Button label="Cancel" />'],
  },
  'JavaScript: an event is renamed, and a listener in Python is not': {
    files: {
      'orders.js': `export function place(order) {\n  bus.emit('order.placed', order);\n}\n`,
      'worker/mail.py': `@on("order.placed")\ndef confirm(order):\n    send(order)\n`,
    },
    edit: ['order.placed', 'order.created'],
    shows: ['@on("order.placed")'],
  },
  'Python: a private helper changes its unit, and a wrapper hands that on': {
    files: {
      'app/retry.py': `def _delay(attempt):\n    seconds = 2 ** attempt\n    return seconds\n${filler('')}def backoff(attempt):\n    return min(_delay(attempt), LIMIT)\n`,
      'app/worker.py': `import time\nfrom app import retry\n\ndef run(job):\n    time.sleep(retry.backoff(job.attempt))\n`,
    },
    edit: ['return seconds', 'return seconds * 1000'],
    shows: ['time.sleep(retry.backoff(job.attempt))'],
  },
  'Python: another error is raised, and the old one is caught two calls away': {
    files: {
      'store.py': `class Store:\n    def fetch_row(self, key):\n        if key not in self.rows:\n            raise MissingRowError(key)\n        return self.rows[key]\n`,
      'views.py': `def show(request):\n    try:\n        return page(request)\n    except MissingRowError:\n        return not_found()\n`,
    },
    edit: ['MissingRowError', 'KeyError'],
    shows: ['except MissingRowError:', 'return not_found()'],
  },
  'Python: a method becomes a generator, and is called on an object that nothing imports': {
    files: {
      'a/batch.py': `class Batch:\n    def pending(self):\n        return [job for job in self.jobs if job.open]\n`,
      'b/report.py': `def report(batch_like):\n    jobs = batch_like.pending()\n    return len(jobs)\n`,
    },
    edit: ['[job for job in self.jobs if job.open]', '(job for job in self.jobs if job.open)'],
    shows: ['b/report.py (matched by name only)', 'len(jobs)'],
  },
  'Python: a lower-case setting changes': {
    files: {
      'settings.py': `limits = {\n    "timeout": 30,\n}\n`,
      'client.py': `from settings import limits\n\ndef call():\n    return get(timeout=limits["timeout"] * 1000)\n`,
    },
    edit: ['30', '30000'],
    shows: ['limits["timeout"] * 1000'],
  },
  'Go: a new call takes the lock that is held, by way of another': {
    files: {
      'cache/put.go': `package cache\n\nfunc (c *Cache) Put(key string) {\n\tc.mu.Lock()\n\tdefer c.mu.Unlock()\n\tc.items[key] = true\n}\n`,
      'cache/size.go': `package cache\n\nfunc (c *Cache) IsFull() bool {\n\treturn c.Len() >= c.most\n}\n${filler('')}func (c *Cache) Len() int {\n\tc.mu.RLock()\n\tdefer c.mu.RUnlock()\n\treturn len(c.items)\n}\n`,
    },
    edit: ['\tc.items[key]', '\tif c.IsFull() {\n\t\treturn\n\t}\n\tc.items[key]'],
    shows: ['c.Len() >= c.most', 'c.mu.RLock()'],
  },
  'Go: a constant joins a group that a switch goes through': {
    files: {
      'order/status.go': `package order\n\nconst (\n\tStatusNew Status = iota\n\tStatusPaid\n)\n`,
      'ship/ship.go': `package ship\n\nimport "example.test/shop/order"\n\nfunc mayShip(o Order) bool {\n${filler('\ttrace()')}\tswitch o.Status {\n\tcase order.StatusNew:\n\t\treturn false\n\tdefault:\n\t\treturn true\n\t}\n}\n`,
    },
    edit: ['\tStatusPaid\n', '\tStatusPaid\n\tStatusRefunded\n'],
    shows: ['case order.StatusNew:', 'default:', 'return true'],
  },
  'Java: two parameters of one type change places': {
    files: {
      'bank/Ledger.java': `package bank;\n\npublic class Ledger {\n  public void transfer(String from, String to) {\n    move(from, to);\n  }\n}\n`,
      'api/Pay.java': `package api;\n\nimport bank.Ledger;\n\nclass Pay {\n  private final Ledger books;\n\n  void pay(String payer, String payee) {\n    books.transfer(payer, payee);\n  }\n}\n`,
      'api/Files.java': `package api;\n\nclass Files {\n  void send() {\n    Ftp.transfer("a", "b");\n  }\n}\n`,
    },
    edit: ['(String from, String to)', '(String to, String from)'],
    shows: ['books.transfer(payer, payee)'],
    hides: ['Ftp.transfer'],
  },
  'Java: an enum gains a member': {
    files: {
      'Role.java': `public enum Role {\n  VIEWER,\n  ADMIN,\n}\n`,
      'web/Access.java': `class Access {\n  boolean mayDelete(Role role) {\n${filler('    trace();')}    switch (role) {\n      case VIEWER:\n        return false;\n      default:\n        return true;\n    }\n  }\n}\n`,
    },
    edit: ['  ADMIN,', '  ADMIN,\n  GUEST,'],
    shows: ['case VIEWER:', 'return true'],
  },
  'Rust: a result is no longer sorted': {
    files: {
      'src/ids.rs': `pub(crate) fn known_ids(db: &Db) -> Vec<u32> {\n    let mut ids = db.ids();\n    ids.sort();\n    ids.dedup();\n    log(&ids);\n    ids\n}\n`,
      'src/api/check.rs': `use crate::ids::{known_ids, Db};\n\nfn has(db: &Db, id: u32) -> bool {\n    let ids = known_ids(db);\n${filler('    trace();')}    ids.binary_search(&id).is_ok()\n}\n`,
    },
    edit: ['    ids.sort();\n', ''],
    shows: ['ids.binary_search(&id)'],
  },
  'C#: a new call uses the overload that takes seconds': {
    files: {
      'Web/Login.cs': `public class Login {\n  private readonly TokenCache _tokens;\n  public void Remember(string token, int ttlMs) {\n    Audit(token);\n  }\n}\n`,
      'Core/TokenCache.cs': `public class TokenCache {\n  public void Add(string token) { Forever(token); }\n${filler('')}  /// <summary>Keeps it for some seconds.</summary>\n  public void Add(string token, int ttl) { Keep(token, ttl); }\n}\n`,
    },
    edit: ['Audit(token);', 'Audit(token);\n    _tokens.Add(token, ttlMs);'],
    shows: ['Keeps it for some seconds.'],
    hides: ['Forever'],
  },
  'C: a macro outgrows a buffer': {
    files: {
      'include/limits.h': `#define NAME_MAX_LEN 31\n`,
      'src/user.c': `#include "common.h"\n\nvoid greet(const char *name) {\n  char copy[32];\n${filler('  trace();')}  strncpy(copy, name, NAME_MAX_LEN);\n}\n`,
    },
    edit: ['31', '63'],
    shows: ['char copy[32];', 'strncpy(copy, name, NAME_MAX_LEN);'],
  },
  'C++: a virtual method is no longer overridden': {
    files: {
      'shape.h': `class Shape {\n public:\n  virtual double area() { return 0; }\n};\n`,
      'circle.h': `#include "shape.h"\nclass Circle : public Shape {\n public:\n  double area() { return pi * r * r; }\n};\n`,
    },
    edit: ['area() {', 'area() const {'],
    shows: ['double area() { return pi * r * r; }'],
  },
  'PHP: a method returns null where it returned false': {
    files: {
      'src/Coupons.php': `<?php\nclass Coupons {\n  public function lookup($code) {\n    $row = $this->rows->first($code);\n    return $row ?: false;\n  }\n}\n`,
      'web/Cart.php': `<?php\nclass Cart {\n  public function apply($code) {\n    $coupon = $this->coupons->lookup($code);\n    if ($coupon === false) return;\n    $this->total -= $coupon->amount;\n  }\n}\n`,
    },
    edit: ['?: false', '?: null'],
    shows: ['$coupon === false'],
  },
  'TypeScript: a name is imported from another module': {
    files: {
      'bill.ts': `import { roundCents } from './money';\n${filler('')}export const due = (net: number) => roundCents(net);\n`,
      'money.ts': `export const roundCents = (value: number) => Math.round(value);\n`,
      'legacy.ts': `export const roundCents = (value: number) => Math.floor(value);\n`,
    },
    edit: ['./money', './legacy'],
    shows: ['Math.floor(value)'],
    hides: ['Math.round'],
  },
  'Python: a new method overrides one that has rules': {
    files: {
      'csv_source.py': `from base import Source\n\nclass CsvSource(Source):\n    kind = "csv"\n`,
      'base.py': `class Source:\n    def rows(self):\n        """Never None: callers loop over it."""\n        return []\n`,
    },
    edit: ['"csv"\n', '"csv"\n\n    def rows(self):\n        return self.cache or None\n'],
    shows: ['Never None'],
  },
  'Go: a new line uses a constant of its package in the wrong unit': {
    files: {
      'poll/poll.go': `package poll\n\nfunc wait() {\n\ttime.Sleep(time.Second)\n}\n`,
      'poll/limits.go': `package poll\n\n// In milliseconds.\nconst pollInterval = 500\n`,
    },
    edit: ['time.Second', 'pollInterval * time.Second'],
    shows: ['// In milliseconds.'],
  },
  'JavaScript: an assigned export changes its unit, in files with CRLF and a byte order mark': {
    files: {
      'age.js': `exports.ageOf = function (then) {\r\n  const ms = Date.now() - then;\r\n  return ms / 1000;\r\n};\r\n`,
      'stale.js': `\uFEFFconst time = require('./age');\r\nconst isStale = then => time.ageOf(then) > 60; // 秒\r\n`,
    },
    edit: ['ms / 1000', 'ms'],
    shows: ['\n2 const isStale = then => time.ageOf(then) > 60; // 秒'],
  },
  'TypeScript: a default export that empties its argument is called by another name': {
    files: {
      'report.ts': `import pick from './top';\nexport function report(rows) {\n  log(rows);\n  return rows;\n}\n`,
      'top.ts': `export default function best(rows) {\n  return rows.splice(0, 3);\n}\n`,
    },
    edit: ['log(rows)', 'log(pick(rows))'],
    shows: ['rows.splice(0, 3)'],
  },
  'Go: a method with a usual name returns nil for an error, and is called through an interface': {
    files: {
      'store/memory.go': `package store\n\nfunc (m *MemoryStore) Get(id string) (*User, error) {\n\tif !m.has(id) {\n\t\treturn nil, ErrNotFound\n\t}\n\treturn m.users[id], nil\n}\n`,
      'api/show.go': `package api\n\nfunc (h *Handler) Show(id string) string {\n\tuser, _ := h.store.Get(id)\n\treturn user.Name\n}\n`,
      'api/agent.go': `package api\n\nfunc agent(r *http.Request) string {\n\treturn r.Header.Get("User-Agent")\n}\n`,
    },
    edit: ['nil, ErrNotFound', 'nil, nil'],
    shows: ['return user.Name'],
    hides: ['Header.Get'],
  },
  'Ruby: a method is renamed': {
    files: {
      'app/models/invoice.rb': `class Invoice\n  def overdue?\n    due_on < Date.today\n  end\nend\n`,
      'app/jobs/remind.rb': `class Remind\n  def perform(bills)\n    bills.each { |bill| mail(bill) if bill.overdue? }\n  end\nend\n`,
    },
    edit: ['overdue?', 'late?'],
    shows: ['is removed', 'bill.overdue?'],
  },
  'Kotlin, which has no grammar: a function changes its unit': {
    files: {
      'Clock.kt': `fun elapsedTime(start: Long): Long {\n    return (now() - start) / 1000\n}\n`,
      'Session.kt': `fun isExpired(start: Long): Boolean {\n    return elapsedTime(start) > MAX_SECONDS\n}\n`,
    },
    edit: ['(now() - start) / 1000', 'now() - start'],
    shows: ['elapsedTime(start) > MAX_SECONDS'],
  },
};
