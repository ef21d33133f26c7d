class Priced:
    def price(self) -> int:
        raise NotImplementedError


class Item(Priced):
    def __init__(self, cents: int) -> None:
        self.cents = cents

    def price(self) -> int:
        return self.cents


class Cart:
    def __init__(self) -> None:
        self.items: list[Priced] = []

    @property
    def size(self) -> int:
        return len(self.items)

    def add(self, item: Priced) -> "Cart":
        self.items.append(item)
        return self

    def total(self) -> int:
        return sum(item.price() for item in self.items)


def rounded(cents: float) -> int:
    return round(cents)
