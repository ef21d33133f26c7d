CREATE TABLE stock_item (
    sku        VARCHAR(32)    PRIMARY KEY,
    available  INTEGER        NOT NULL CHECK (available >= 0),
    unit_price NUMERIC(10, 2) NOT NULL
);
