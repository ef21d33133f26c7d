package com.example.shop.notifications;

import java.math.BigDecimal;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;

@Component
public class OrdersClient {

    public record OrderSummary(long id, String sku, int quantity, BigDecimal total) {}

    private final RestClient http;

    public OrdersClient(RestClient.Builder builder, @Value("${shop.orders-url}") String baseUrl) {
        this.http = builder.baseUrl(baseUrl).build();
    }

    public OrderSummary fetch(long orderId) {
        return http.get().uri("/orders/{id}", orderId).retrieve().body(OrderSummary.class);
    }
}
