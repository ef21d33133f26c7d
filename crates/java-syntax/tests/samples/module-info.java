@Deprecated
open module shop.stock {
    requires transitive java.sql;
    exports shop.stock to shop.orders;
}
