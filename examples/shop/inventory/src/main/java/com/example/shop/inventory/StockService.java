package com.example.shop.inventory;

import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@Transactional
@RequiredArgsConstructor
public class StockService {

    private final StockRepository stock;

    public int available(String sku) {
        return stock.findById(sku).map(StockItem::getAvailable).orElse(0);
    }

    public Reservation reserve(String sku, int quantity) {
        StockItem item = item(sku);
        item.take(quantity);
        return new Reservation(sku, quantity, item.getUnitPrice());
    }

    public void release(String sku, int quantity) {
        item(sku).putBack(quantity);
    }

    private StockItem item(String sku) {
        return stock.findById(sku).orElseThrow(() -> new OutOfStockException(sku, 0));
    }
}
