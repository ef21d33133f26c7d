package com.example.shop.notifications;

import com.example.shop.events.OrderPlaced;
import lombok.RequiredArgsConstructor;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.stereotype.Component;

@Component
@RequiredArgsConstructor
public class OrderPlacedListener {

    private final OrdersClient orders;
    private final Notifier notifier;

    @KafkaListener(topics = OrderPlaced.TOPIC)
    public void confirm(OrderPlaced event) {
        var order = orders.fetch(event.orderId());
        String text = "Thank you for ordering %d of %s, for %s.".formatted(order.quantity(), order.sku(), order.total());
        notifier.send(event.customerEmail(), "Your order " + order.id(), text);
    }
}
