package com.example.shop.inventory;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.math.BigDecimal;
import lombok.AccessLevel;
import lombok.AllArgsConstructor;
import lombok.Getter;
import lombok.NoArgsConstructor;

@Entity
@Getter
@NoArgsConstructor(access = AccessLevel.PROTECTED)
@AllArgsConstructor
public class StockItem {

    @Id
    private String sku;

    private int available;
    private BigDecimal unitPrice;

    void take(int quantity) {
        if (quantity > available) {
            throw new OutOfStockException(sku, available);
        }
        available -= quantity;
    }

    void putBack(int quantity) {
        available += quantity;
    }
}
