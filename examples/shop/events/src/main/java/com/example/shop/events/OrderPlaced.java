package com.example.shop.events;

/** Published once an order's stock is reserved. */
public record OrderPlaced(long orderId, String customerEmail) {

    public static final String TOPIC = "orders.placed";
}
