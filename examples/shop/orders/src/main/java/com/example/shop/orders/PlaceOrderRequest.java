package com.example.shop.orders;

public record PlaceOrderRequest(String customerEmail, String sku, int quantity) {}
