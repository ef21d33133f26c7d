package com.example.shop.orders;

import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@RequiredArgsConstructor
public class DefaultOrderService implements OrderService {

    private final OrderRepository orders;
    private final InventoryClient inventory;
    private final OrderPublisher publisher;

    @Override
    @Transactional
    public Order place(PlaceOrderRequest request) {
        InventoryClient.Reservation reservation = inventory.reserve(request.sku(), request.quantity());
        Order order = orders.save(Order.builder()
                .customerEmail(request.customerEmail())
                .sku(request.sku())
                .quantity(request.quantity())
                .unitPrice(reservation.unitPrice())
                .status(Order.Status.PLACED)
                .build());
        publisher.announce(order);
        return order;
    }

    @Override
    public Order find(long id) {
        return orders.findById(id).orElseThrow(() -> new OrderNotFoundException(id));
    }

    @Override
    public List<Order> history(String customerEmail) {
        return orders.findByCustomerEmail(customerEmail);
    }

    @Override
    @Transactional
    public void cancel(long id) {
        Order order = find(id);
        order.cancel();
        inventory.release(order.getSku(), order.getQuantity());
    }
}
