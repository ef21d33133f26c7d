pub trait Priced {
    fn price(&self) -> u32;
}

pub enum Size {
    Small,
    Large(u32),
}

pub struct Item {
    pub cents: u32,
}

impl Item {
    pub fn new(cents: u32) -> Self {
        Self { cents }
    }
}

impl Priced for Item {
    fn price(&self) -> u32 {
        self.cents
    }
}

pub fn total<P: Priced>(first: &P, second: &P) -> u32 {
    first.price() + second.price()
}
