INSERT INTO invoice (id, number, period, issued, payer, name, leader, email, address, fund_code, currency, decimals,
                     total, cancels, rebill, due)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16);
