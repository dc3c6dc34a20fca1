/** One file a language. `symbols` are in order, and a `+` marks those that are exported. */
export const samples = {
  'cart.ts': {
    text: `import { tax } from './tax';
export { rate as vat } from 'rates';
// note
export const limit: number = 3;
export interface Line { price: number }
export enum Size { Small, Large = 2 }
export class Cart {
  #id = 1;
  private lines = [];
  total(code: string): number { const inner = () => 1; return tax('a // b'); }
}
const helper = () => 1;
function later() {}
export { later };
test('adds up', () => {});
`,
    imports: ['./tax', 'rates'],
    symbols:
      '+vat +limit +Line +Line.price +Size +Size.Small +Size.Large +Cart Cart.#id Cart.lines +Cart.total Cart.total.inner helper +later adds_up',
    signature: ['Cart.total', 'total(code: string): number'],
  },
  'cart.js': {
    text: `const tax = require('./tax');
// note
function total(code) { return <b>{tax('a // b')}</b>; }
function helper() {}
module.exports = { total };
exports.limit = 3;
`,
    imports: ['./tax'],
    symbols: '+total helper +limit',
    signature: ['total', 'function total(code)'],
  },
  'cart.py': {
    text: `import os.path
from .tax import tax
# note
LIMIT = 3
class Cart:
    size: int = 0
    def __init__(self): pass
    def total(self, code: str = 'x') -> int:
        return tax('a # b')
    def _helper(self): pass
def test_total(): pass
`,
    imports: ['os.path', '.tax'],
    symbols: '+LIMIT +Cart +Cart.size +Cart.__init__ +Cart.total Cart._helper test_total',
    signature: ['Cart.total', "def total(self, code: str = 'x') -> int"],
  },
  'cart.go': {
    text: `package cart
import "sync"
// note
const Limit = 3
type Cart struct { Size int; mu sync.Mutex }
type Store interface { Load() error }
func (c *Cart) Total(code string) int { return tax("a // b") }
func helper() {}
func TestTotal(t *testing.T) {}
`,
    imports: ['sync'],
    symbols: '+Limit +Cart +Cart.Size Cart.mu +Store +Store.Load +Cart.Total helper TestTotal',
    signature: ['Cart.Total', 'func (c *Cart) Total(code string) int'],
  },
  'Cart.java': {
    text: `import java.util.List;
// note
public class Cart {
  public static final int LIMIT = 3;
  public int total(String code) { return tax("a // b"); }
  void helper() {}
  public interface Store { void load(); }
  @Test public void addsUp() {}
}
`,
    imports: ['java.util.List'],
    symbols: '+Cart +Cart.LIMIT +Cart.total Cart.helper +Cart.Store +Cart.Store.load addsUp',
    signature: ['Cart.total', 'public int total(String code)'],
  },
  'cart.rs': {
    text: `use std::sync::Mutex;
// note
pub struct Cart { pub size: u8, id: u8 }
pub enum Size { Small }
pub trait Store { fn load(&self); }
impl Cart {
    pub fn total(&self, code: &str) -> u8 { tax("a // b") }
    pub(crate) fn helper() {}
}
#[test]
#[should_panic]
fn adds_up() {}
`,
    imports: ['std::sync'],
    symbols: '+Cart +Cart.size Cart.id +Size +Size.Small +Store +Store.load +Cart.total Cart.helper adds_up',
    signature: ['Cart.total', 'pub fn total(&self, code: &str) -> u8'],
  },
  'Cart.cs': {
    text: `using System.Linq;
// note
namespace Shop {
  public class Cart {
    public const int Limit = 3;
    public int Size { get; set; }
    public int Total(string code) => Tax("a // b");
    internal void Helper() {}
    [Fact] public void AddsUp() {}
  }
  public interface IStore { void Load(); }
}
`,
    imports: ['System.Linq'],
    symbols: '+Cart +Cart.Limit +Cart.Size +Cart.Total Cart.Helper AddsUp +IStore +IStore.Load',
    signature: ['Cart.Total', 'public int Total(string code)'],
  },
  'cart.c': {
    text: `#include <stdio.h>
#include "tax.h"
// note
typedef struct { int size; } Cart;
int load(void);
char *total(const char *code) { return tax("a // b"); }
static void helper(void) {}
`,
    imports: ['stdio.h', 'tax.h'],
    symbols: '+Cart +Cart.size +load +total helper',
    signature: ['total', 'char *total(const char *code)'],
  },
  'cart.cpp': {
    text: `#include <mutex>
// note
class Cart {
  int id;
 public:
  int total(int code) const { return tax("a // b"); }
 private:
  void helper();
};
namespace { void local() {} }
TEST(Cart, AddsUp) {}
`,
    imports: ['mutex'],
    symbols: '+Cart Cart.id +Cart.total Cart.helper local (Cart,_AddsUp)',
    signature: ['Cart.total', 'int total(int code) const'],
  },
  'cart.php': {
    text: `<?php
use Shop\\Tax;
// note
class Cart {
  const LIMIT = 3;
  private int $id = 1;
  public function total(string $code): int { return tax('a // b'); }
  private function helper() {}
  public function testTotal() {}
}
`,
    imports: ['Shop\\Tax'],
    symbols: '+Cart +Cart.LIMIT Cart.$id +Cart.total Cart.helper testTotal',
    signature: ['Cart.total', 'public function total(string $code): int'],
  },
  'cart.rb': {
    text: `require 'tax'
# note
class Cart
  LIMIT = 3
  def total(code)
    tax('a # b')
  end
  private
  def helper; end
end
it 'adds up' do
end
`,
    imports: ['tax'],
    symbols: '+Cart +Cart.LIMIT +Cart.total Cart.helper adds_up',
    signature: ['Cart.total', 'def total(code)'],
  },
};
