package com.example.shop.inventory;

public class OutOfStockException extends RuntimeException {

    public OutOfStockException(String sku, int available) {
        super("Only " + available + " of " + sku + " left");
    }
}
