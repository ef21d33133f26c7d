package com.example.shop.orders;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;

class OrderTest {

    private final Order order =
            Order.builder().quantity(3).unitPrice(new BigDecimal("2.50")).status(Order.Status.PLACED).build();

    @Test
    void theTotalCoversEveryUnit() {
        assertEquals(new BigDecimal("7.50"), order.total());
    }

    @Test
    void anOrderIsCancelledOnlyOnce() {
        order.cancel();

        assertThrows(IllegalStateException.class, order::cancel);
    }
}
