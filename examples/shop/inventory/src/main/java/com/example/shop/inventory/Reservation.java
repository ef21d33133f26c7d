package com.example.shop.inventory;

import java.math.BigDecimal;

public record Reservation(String sku, int quantity, BigDecimal unitPrice) {}
