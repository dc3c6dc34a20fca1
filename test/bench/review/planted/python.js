export const python = [
  {
    name: 'None in place of an exception',
    fault:
      'find_coupon() now returns None instead of raising KeyError, but price_with_coupon in shop/checkout.py relies on catching KeyError, so an unknown code crashes it with AttributeError on None.',
    base: {
      'shop/__init__.py': '',
      'shop/coupons.py': `from dataclasses import dataclass


@dataclass
class Coupon:
    code: str
    percent: int


_coupons: dict[str, Coupon] = {}


def find_coupon(code):
    return _coupons[code.strip().upper()]
`,
      'shop/admin.py': `from shop.coupons import find_coupon


def describe(code):
    try:
        coupon = find_coupon(code)
    except KeyError:
        return "No such coupon"
    return f"{coupon.code}: {coupon.percent}% off"
`,
      'shop/checkout.py': `from shop import coupons


def price_with_coupon(cents, code):
    try:
        coupon = coupons.find_coupon(code)
    except KeyError:
        return cents
    return cents - cents * coupon.percent // 100
`,
    },
    message: 'Look coupons up without exceptions',
    edits: [
      ['shop/coupons.py', '_coupons[code.strip().upper()]', '_coupons.get(code.strip().upper())'],
      [
        'shop/admin.py',
        '    try:\n        coupon = find_coupon(code)\n    except KeyError:',
        '    coupon = find_coupon(code)\n    if coupon is None:',
      ],
    ],
  },
  {
    name: 'a generator that a caller reads twice',
    fault:
      'overdue_invoices() now returns a generator, but send_reminders in billing/reminders.py iterates it twice: the sum exhausts it, so the loop sends no reminder.',
    base: {
      'billing/__init__.py': '',
      'billing/invoices.py': `def overdue_invoices(store, today):
    return [invoice for invoice in store.scan() if not invoice.paid and invoice.due < today]


def paid_invoices(store):
    return [invoice for invoice in store.scan() if invoice.paid]
`,
      'billing/export.py': `import csv

from billing.invoices import overdue_invoices


def write_overdue(store, today, stream):
    writer = csv.writer(stream)
    for invoice in overdue_invoices(store, today):
        writer.writerow([invoice.number, invoice.cents])
`,
      'billing/reminders.py': `import logging

from .invoices import overdue_invoices


def send_reminders(store, mailer, today):
    late = overdue_invoices(store, today)
    owed = sum(invoice.cents for invoice in late)
    logging.info("Owed in all: %d cents", owed)

    for invoice in late:
        mailer.send(invoice.customer, "reminder", number=invoice.number)
`,
    },
    message: 'Stream overdue invoices, since the export runs out of memory',
    edits: [
      [
        'billing/invoices.py',
        '[invoice for invoice in store.scan() if not invoice.paid and invoice.due < today]',
        '(invoice for invoice in store.scan() if not invoice.paid and invoice.due < today)',
      ],
    ],
  },
  {
    name: 'a constant that outgrows a limit elsewhere',
    fault:
      'BATCH_SIZE is now 2000, but push_changes in sync/push.py sends batches of that size to a client whose bulk call refuses more than 500 records, so pushes of more than 500 changes fail.',
    base: {
      'sync/__init__.py': '',
      'sync/settings.py': `RETRIES = 3
TIMEOUT_SECONDS = 30
BATCH_SIZE = 400
`,
      'sync/pull.py': `from sync.settings import BATCH_SIZE


def read_all(cursor):
    while rows := cursor.fetchmany(BATCH_SIZE):
        yield from rows
`,
      'sync/push.py': `from sync import settings


def push_changes(client, changes):
    for start in range(0, len(changes), settings.BATCH_SIZE):
        batch = changes[start : start + settings.BATCH_SIZE]
        if len(batch) > 500:
            raise ValueError("The bulk endpoint takes at most 500 records")
        client.post("/bulk", json=batch)
`,
    },
    message: 'Read in larger batches, which halves the nightly pull',
    edits: [['sync/settings.py', '400', '2000']],
  },
];
