create table books (
  title text primary key,
  copies integer not null check (copies >= 0)
);

create table loans (
  title text not null references books,
  member text not null,
  primary key (title, member)
);

-- Lends a copy if one is on the shelf, and says whether it did.
create function borrow(wanted text, who text) returns boolean language plpgsql as $$
begin
  update books set copies = copies - 1 where title = wanted and copies > 0;
  if found then
    insert into loans values (wanted, who);
  end if;
  return found;
end
$$;
