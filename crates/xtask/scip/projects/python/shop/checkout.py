from shop.cart import Cart, Item, rounded

LIMIT = 3


def checkout() -> int:
    label = "größe 🛒"; cart = Cart().add(Item(len(label)))

    def twice() -> int:
        return 2 * cart.size

    list(map(rounded, [LIMIT]))
    return rounded(cart.total() + twice())


checkout()
