mod cart;

use cart::{total, Item, Priced, Size};

pub fn checkout() -> u32 {
    let (_label, mut item) = ("größe 🛒", Item::new(3));
    item.cents = 4;
    let _size = Size::Large(2);
    let _make: fn(u32) -> Item = Item::new;
    total::<Item>(&item, &item) + item.price()
}
