package com.example.shop.orders;

import com.example.shop.events.OrderPlaced;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.stereotype.Component;

@Component
public class OrderPublisher {

    private final KafkaTemplate<String, OrderPlaced> kafka;

    public OrderPublisher(KafkaTemplate<String, OrderPlaced> kafka) {
        this.kafka = kafka;
    }

    public void announce(Order order) {
        kafka.send(OrderPlaced.TOPIC, new OrderPlaced(order.getId(), order.getCustomerEmail()));
    }
}
