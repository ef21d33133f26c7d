package com.example.shop.orders;

import java.math.BigDecimal;

public record OrderResponse(Long id, String sku, int quantity, BigDecimal total, Order.Status status) {

    static OrderResponse from(Order order) {
        return new OrderResponse(order.getId(), order.getSku(), order.getQuantity(), order.total(), order.getStatus());
    }
}
