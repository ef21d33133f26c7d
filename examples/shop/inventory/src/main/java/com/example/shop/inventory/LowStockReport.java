package com.example.shop.inventory;

import lombok.extern.slf4j.Slf4j;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

@Slf4j
@Component
public class LowStockReport {

    private final StockRepository stock;
    private final int threshold;

    public LowStockReport(StockRepository stock, @Value("${shop.low-stock-threshold}") int threshold) {
        this.stock = stock;
        this.threshold = threshold;
    }

    @Scheduled(cron = "0 0 6 * * *")
    public void report() {
        for (StockItem item : stock.findByAvailableLessThan(threshold)) {
            log.warn("Reorder {}: {} left", item.getSku(), item.getAvailable());
        }
    }
}
