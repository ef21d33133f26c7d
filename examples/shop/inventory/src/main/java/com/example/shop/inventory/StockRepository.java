package com.example.shop.inventory;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;

public interface StockRepository extends JpaRepository<StockItem, String> {

    List<StockItem> findByAvailableLessThan(int threshold);
}
