package com.example.shop.orders;

import java.util.List;

public interface OrderService {

    /** Reserves the stock, stores the order and announces it. */
    Order place(PlaceOrderRequest request);

    Order find(long id);

    List<Order> history(String customerEmail);

    /** Cancels the order and gives its stock back. */
    void cancel(long id);
}
