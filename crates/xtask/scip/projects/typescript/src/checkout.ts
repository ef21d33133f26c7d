import { Cart, first, Gift, Item, round, Size } from "./cart";

type Shelf = { [K in "left" | "right"]: Cart };

export function checkout(shelf: Shelf): number {
  const label = "größe 🛒"; const cart = new Cart().add(new Item(label.length));
  cart.items = [new Gift(Size.Large)];
  function twice(): number {
    return 2 * cart.size;
  }
  [1].map(round);
  return round(first<Cart>([cart]).total() + twice()) + shelf.left.add(new Item(1)).size;
}

export const api = {
  pay(): number {
    return checkout({ left: new Cart(), right: new Cart() });
  },
};

api.pay();
